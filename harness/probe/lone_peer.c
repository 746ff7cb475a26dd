/* A static program that holds one peer, for QEMU to check and the model to time. Of the library it
 * has only Keccak, for --coins shake. peers/seat.c completes it.
 *
 *   answer ID     as in probe.h
 *   describe ID   as in peers.h */
#include <string.h>
#include <sys/auxv.h>

#include "harness/probe/peers.h"
#include "harness/probe/probe.h"
#include "harness/support/text.h"
#include "harness/workloads/task.h"
#include "peers/peer.h"

extern const struct kr_peer kr_peer;
extern const char kr_seat_id[];
extern const unsigned long kr_seat_hwcap;

const struct kr_kernel_list kr_kernel_lists[] = {{.kernels = NULL}};

/* The linker sends getauxval here, so that the peer finds the modelled core's features under QEMU
 * too, and the code that is checked is the code that is timed. Without HWCAP_CPUID it does not ask
 * for the processor's name, which would be the emulator's. */
unsigned long kr_real_getauxval(unsigned long type) __asm__("__real_getauxval");
unsigned long kr_seat_getauxval(unsigned long type) __asm__("__wrap_getauxval");
unsigned long kr_seat_getauxval(unsigned long type)
{
    if (type == AT_HWCAP)
        return kr_seat_hwcap & ~(unsigned long)HWCAP_CPUID;
    return type == AT_HWCAP2 ? 0 : kr_real_getauxval(type);
}

/* The model runs the program only as far as main. */
__attribute__((constructor)) static void seat(void)
{
    kr_peers_admit_linked(kr_seat_id, &kr_peer);
}

int main(int argc, char **argv)
{
    kr_print_whole_lines();
    if (argc == 3 && strcmp(argv[1], "answer") == 0)
        return kr_probe_answer(argv[2]);
    if (argc == 3 && strcmp(argv[1], "describe") == 0)
        return kr_peers_describe(argv[2]);
    kr_refuse("usage: %s answer ID | describe ID", argv[0]);
}
