/* The `features` command, and the option --without. */
#include <stdio.h>
#include <string.h>

#include "common/base.h"
#include "common/cpu.h"
#include "harness/probe/probe.h"
#include "harness/support/text.h"

static const struct {
    const char *name;
    unsigned bit;
} optional[] = {{"sha-ni", KR_CPU_SHA_NI}, {"vaes", KR_CPU_VAES}, {"vbmi", KR_CPU_VBMI}};
_Static_assert((KR_CPU_SHA_NI | KR_CPU_VAES | KR_CPU_VBMI) == KR_CPU_OPTIONAL, "each needs a name");

/* Those that this CPU has, and --without hid. */
static unsigned hidden;

static unsigned bit_named(const char *name)
{
    for (size_t i = 0; i < KR_COUNT(optional); i++)
        if (strcmp(optional[i].name, name) == 0)
            return optional[i].bit;
    kr_refuse("unknown feature '%s'; choose sha-ni, vaes or vbmi", name);
}

int kr_probe_hide_features(int count, char **arguments)
{
    int taken = 0;
    unsigned unwanted = 0;
    for (; taken + 2 <= count && strcmp(arguments[taken], "--without") == 0; taken += 2)
        unwanted |= bit_named(arguments[taken + 1]);
    const unsigned all = kr_cpu_features();
    for (unsigned path = 1; kr_cpu_features() != (all & ~unwanted); path++)
        if (!kr_cpu_choose_path(path))
            kr_refuse("no path does without those features");
    hidden = all & unwanted;
    return taken;
}

int kr_probe_features(void)
{
    putchar('{');
#ifdef __x86_64__
    for (size_t i = 0; i < KR_COUNT(optional); i++) {
        const char *unused = hidden & optional[i].bit ? "off" : "absent";
        printf("%s\"%s\":\"%s\"", i ? "," : "", optional[i].name,
               kr_cpu_features() & optional[i].bit ? "on" : unused);
    }
#endif
    puts("}");
    return 0;
}
