/// Linked into the sanitized program. GLX unloads Mesa's driver before exit, and LeakSanitizer would then report all
/// that the driver's globals held.
extern "C" int dlclose(void* /*library*/) {
    return 0;
}
