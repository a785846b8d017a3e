#pragma once

#include "core/engine/inlining.h"

#include <algorithm>
#include <vector>

namespace lab {

/// Recycles objects without the heap. An object comes back as it was left, so the taker sets what it will read.
/// `Item` has a `next` pointer, which the arena borrows while the object is free.
template <class Item>
class Arena {
public:
    Item& take() {
        if (!free_) [[unlikely]]
            grow();
        Item& item = *free_;
        free_ = item.next;
        return item;
    }

    void give(Item& item) {
        item.next = free_;
        free_ = &item;
    }

    /// The most that have been in use at once, rounded up to a block.
    std::size_t capacity() const { return capacity_; }

    /// Of all objects, in use or free.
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
    LAB_RARE void grow() {
        auto& block = blocks_.emplace_back(std::clamp<std::size_t>(capacity_, 32, 4096));
        capacity_ += block.size();
        std::for_each(block.rbegin(), block.rend(), [&](Item& item) { give(item); });
    }

    std::vector<std::vector<Item>> blocks_;
    Item* free_ = nullptr;
    std::size_t capacity_ = 0;
};

} // namespace lab
