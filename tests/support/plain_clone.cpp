// The thread sanitizer's wrapper of clone() aborts on the call that QProcess makes. This hands Qt the C library's own.
#if defined(__linux__) && defined(__has_feature)
#if __has_feature(thread_sanitizer)
extern "C" int __clone(int (*run)(void*), void* stack, int flags, void* argument, ...);

extern "C" __attribute__((visibility("default"))) int clone(int (*run)(void*), void* stack, int flags, void* argument,
                                                            int* parentId, void* storage, int* childId) {
    return __clone(run, stack, flags, argument, parentId, storage, childId);
}
#endif
#endif
