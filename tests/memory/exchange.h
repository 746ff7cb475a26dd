/* The three operations as data, and the choice of implementations that a test covers. */
#ifndef KR_TEST_EXCHANGE_H
#define KR_TEST_EXCHANGE_H

#include <string.h>

#include "schemes/kem.h"
#include "tests/support/check.h"

enum operation { KEYGEN, ENCAPS, DECAPS, OPERATIONS };
enum part { KEYGEN_COINS, ENCAPS_COINS, PK, SK, CT, SENT, RECEIVED, PARTS };

extern const char *const operation_names[OPERATIONS];

/* No key or ciphertext is longer than the longest coins. */
struct exchange {
    uint8_t part[PARTS][KR_MAX_COIN_BYTES];
};

size_t part_bytes(const kemrank_kem *kem, enum part part);
bool reads(enum operation operation, enum part part);
bool writes(enum operation operation, enum part part);

/* These return the operation's status. */
int perform_at(const kemrank_kem *kem, enum operation operation, uint8_t *const part[PARTS]);
int perform(const kemrank_kem *kem, enum operation operation, struct exchange *exchange);

/* Draws the coins, and clears the rest. */
void draw_coins(struct exchange *exchange, const kemrank_kem *kem, uint64_t seed);
/* Draws the coins, runs all three operations, and expects the secrets to agree. */
void complete(struct exchange *exchange, const kemrank_kem *kem, uint64_t seed);

/* After that: expects the same outputs from prepared keys. */
void repeat_prepared(const struct exchange *exchange, const kemrank_kem *kem);

/* Takes the arguments `[COUNT [PATTERN...]]`, and returns COUNT or else `usual`. Shell patterns on
 * ids choose the implementations. Without any, all are chosen, or a sample under an emulator. */
unsigned long choose(int argc, char **argv, unsigned long usual);
/* The next chosen implementation, the first after NULL, and NULL after the last. */
const kemrank_kem *next_chosen(const kemrank_kem *kem);

#define FOR_EACH_CHOSEN(kem)                                                                       \
    for (const kemrank_kem *(kem) = next_chosen(NULL); (kem); (kem) = next_chosen(kem))

#endif
