/* Saber's rounding and clamping against their definitions, on every input, for one set and back
 * end. Strings go through common/pack/pack.h, which pack_test.c holds to its own definition. */
#include "common/pack/pack.h"
#include "schemes/saber/poly.h"
#include "tests/saber/main.h"
#include "tests/support/check.h"

enum { P = 1 << SABER_LOG_P, T = 1 << SABER_LOG_T };

static KR_ALIGNED int16_t in[KR_N], other[KR_N], got[KR_N];
static uint8_t string[SABER_Q_BYTES], out[SABER_Q_BYTES];

static int residue(int x, int modulus)
{
    return (x % modulus + modulus) % modulus;
}

/* Over 256 rounds, this gives every 16-bit value. */
static void sweep(int round)
{
    for (int i = 0; i < KR_N; i++)
        in[i] = (int16_t)((round * KR_N + i) * 1237);
}

static void test_round(void)
{
    saber_round_pack(out, in);
    kr_unpack(got, out, KR_N, SABER_LOG_P);
    for (int i = 0; i < KR_N; i++)
        EXPECT(got[i] == (2 * residue(in[i], KR_Q) * P + KR_Q) / (2 * KR_Q) % P, "round(%d)",
               in[i]);
}

static void test_unpack_secret(void)
{
    kr_pack(string, in, KR_N, KR_LOG_Q);
    saber_unpack_secret(got, string);
    for (int i = 0; i < KR_N; i++) {
        const int s = residue(in[i] + KR_Q / 2, KR_Q) - KR_Q / 2, most = SABER_MU / 2;
        EXPECT(got[i] == (abs(s) <= most ? s : s / abs(s) * most), "clamp(%d)", s);
    }
}

static void fill_other(int first, int modulus)
{
    for (int i = 0; i < KR_N; i++)
        other[i] = (int16_t)((first + i) % modulus);
}

static void test_hide(int first)
{
    fill_other(first, 2);
    kr_pack(string, other, KR_N, 1);
    saber_hide_message(out, in, string);
    kr_unpack(got, out, KR_N, SABER_LOG_T);
    for (int i = 0; i < KR_N; i++)
        EXPECT(got[i] == residue(in[i] + KR_Q / P / 2 - other[i] * P / 2, P) / (P / T),
               "hide(%d, %d)", in[i], other[i]);
}

static void test_recover(int first)
{
    const int h2 = P / 4 - P / T / 2 + KR_Q / P / 2;
    fill_other(first, T);
    kr_pack(string, other, KR_N, SABER_LOG_T);
    saber_recover_message(out, in, string);
    kr_unpack(got, out, KR_N, 1);
    for (int i = 0; i < KR_N; i++)
        EXPECT(got[i] == residue(in[i] + h2 - other[i] * (P / T), P) / (P / 2), "recover(%d, %d)",
               in[i], other[i]);
}

static void test_sample(int first)
{
    fill_other(first, 1 << SABER_MU);
    kr_pack(string, other, KR_N, SABER_MU);
    saber_sample(got, string);
    for (int i = 0; i < KR_N; i++) {
        const unsigned high = (unsigned)other[i] >> SABER_MU / 2;
        EXPECT(got[i] == __builtin_popcount((unsigned)other[i]) - 2 * __builtin_popcount(high),
               "sample(%d)", other[i]);
    }
}

void run_test(void)
{
    for (int round = 0; round < (1 << 16) / KR_N; round++) {
        sweep(round);
        test_round();
        test_unpack_secret();
        for (int first = 0; first < 2; first++)
            test_hide(first);
        for (int first = 0; first < T; first++)
            test_recover(first);
    }
    for (int first = 0; first < 1 << SABER_MU; first++)
        test_sample(first);
}
