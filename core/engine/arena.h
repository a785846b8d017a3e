#pragma once

#include "core/engine/inlining.h"
#include "core/engine/memory_hints.h"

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
        prefetch(free_);
        return item;
    }

    void give(Item& item) {
        item.next = free_;
        free_ = &item;
    }

    /// The most that have been in use at once, rounded up to a batch.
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
    /// A block is reserved whole, so that nothing in it moves, and filled a batch at a time.
    LAB_RARE void grow() {
        const std::size_t batch = std::clamp<std::size_t>(capacity_, 32, 4096);
        if (blocks_.empty() || blocks_.back().capacity() < blocks_.back().size() + batch) {
            auto& fresh = blocks_.emplace_back();
            fresh.reserve(std::max(batch, capacity_));
            preferHugePages(fresh.data(), fresh.capacity() * sizeof(Item));
        }
        auto& block = blocks_.back();
        block.resize(block.size() + batch);
        capacity_ += batch;
        std::for_each_n(block.rbegin(), batch, [&](Item& item) { give(item); });
    }

    std::vector<std::vector<Item>> blocks_;
    Item* free_ = nullptr;
    std::size_t capacity_ = 0;
};

} // namespace lab
