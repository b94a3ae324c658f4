/// Replaces `dlopen` in a static build, and always fails. See CMakeLists.txt.
extern "C" void* __wrap_dlopen(const char* /*file*/, int /*mode*/) { return nullptr; }
