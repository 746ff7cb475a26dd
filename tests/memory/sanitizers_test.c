/* The library itself is instrumented: each sanitizer catches a fault that only its code meets. */
#include "tests/memory/exchange.h"
#include "tests/memory/planted.h"

static void pass_short_key(const kemrank_kem *kem)
{
    static struct exchange e;
    uint8_t *pk = malloc(part_bytes(kem, PK) - 1);
    kemrank_keygen_derand(kem, pk, e.part[SK], e.part[KEYGEN_COINS]);
    free(pk);
}

static void pass_misaligned_table(const kemrank_kem *kem)
{
    static KR_ALIGNED uint8_t room[1 + sizeof *kem];
    kemrank_level(memcpy(room + 1, kem, sizeof *kem));
}

int main(int argc, char **argv)
{
    choose(argc, argv, 1);
    expect_caught(pass_short_key, next_chosen(NULL), "AddressSanitizer");
    expect_caught(pass_misaligned_table, next_chosen(NULL), "runtime error");
    return 0;
}
