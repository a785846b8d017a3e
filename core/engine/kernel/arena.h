#pragma once

#include "core/engine/kernel/memory_hints.h"

#include <algorithm>
#include <memory>
#include <vector>

namespace lab {

/// Recycles objects without the heap. Each is made anew when it is taken, and stays readable after it is given back.
template <class Item>
class Arena {
public:
    template <class... Arguments>
    Item& take(Arguments&&... arguments) {
        if (top_ == free_.data()) [[unlikely]]
            return blockWithRoom().emplace_back(std::forward<Arguments>(arguments)...);
        Item* item = *--top_;
        std::destroy_at(item);
        return *std::construct_at(item, std::forward<Arguments>(arguments)...);
    }

    void give(Item& item) { *top_++ = &item; }

    /// The most that have been in use at once.
    std::size_t peak() const { return peak_; }

    /// Of all objects, in use or given back.
    template <class Wanted>
    std::vector<Item*> select(Wanted wanted) {
        std::vector<Item*> found;
        for (auto& block : blocks_)
            for (Item& item : block)
                if (wanted(item))
                    found.push_back(&item);
        return found;
    }

private:
    /// A block is reserved whole, so that nothing in it moves.
    LAB_RARE std::vector<Item>& blockWithRoom() {
        if (blocks_.empty() || blocks_.back().size() == blocks_.back().capacity()) {
            auto& fresh = blocks_.emplace_back();
            fresh.reserve(std::max<std::size_t>(peak_, 64));
            preferHugePages(fresh.data(), fresh.capacity() * sizeof(Item));
            free_.resize(peak_ + fresh.capacity());
            top_ = free_.data();
        }
        ++peak_;
        return blocks_.back();
    }

    std::vector<std::vector<Item>> blocks_;
    std::vector<Item*> free_; ///< A stack with room for every object.
    Item** top_ = nullptr;
    std::size_t peak_ = 0;
};

} // namespace lab
