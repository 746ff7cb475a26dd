/* Preloaded into an AArch64 program, this gives it the feature bits in MOCK_HWCAP. */
#include <stdlib.h>
#include <sys/auxv.h>

extern unsigned long system_auxval(unsigned long type) __asm__("__getauxval");

unsigned long getauxval(unsigned long type)
{
    const char *bits = getenv("MOCK_HWCAP");
    if (bits && (type == AT_HWCAP || type == AT_HWCAP2))
        return type == AT_HWCAP ? strtoul(bits, NULL, 16) : 0;
    return system_auxval(type);
}
