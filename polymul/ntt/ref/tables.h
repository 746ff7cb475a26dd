/* The portable transform's constants, for one prime and one wrap. generate/tables.py describes the
 * tree of factors that they follow.
 *
 * wasm/transform.c uses them too. There each level of the tree is in the order in which
 * vectors take it: the first node of every lane, then the second, and so on. */
#ifndef KR_NTT_REF_TABLES_H
#define KR_NTT_REF_TABLES_H

#include "common/base.h"

struct ntt_tables {
    int wrap;
    int32_t p, p_inverse; /* the inverse is modulo 2^32 */

    /* The rest are centred, and in Montgomery form. */
    int32_t one;
    int32_t scale;                /* undoes the doublings, and ntt_dot's Montgomery factor */
    int32_t cofactor_inverse;     /* of the pair's other prime */
    int32_t split[NTT_BLOCKS];    /* w of each node */
    int32_t join[NTT_BLOCKS];     /* 1/w */
    int32_t constant[NTT_BLOCKS]; /* c of each block's x^NTT_BASE - c */
};

#endif
