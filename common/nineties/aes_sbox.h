/* AES's S-box as a circuit of 110 gates. It starts from the 115 of Boyar and Peralta ("A new
 * combinational logic minimization technique with applications to cryptology") and keeps their
 * names. The first three parts are smaller and shallower, for processors that also have OR and
 * AND-NOT. */
#ifndef KR_AES_SBOX_H
#define KR_AES_SBOX_H

#include "common/nineties/aes_slice.h"

/* The constant of the S-box's affine map. */
#define SBOX_CONSTANT 0x63U

/* The S-box less its constant. Slice i holds bit i. */
KR_INLINE void substitute(slice s[8])
{
    slice x0 = s[7], x1 = s[6], x2 = s[5], x3 = s[4], x4 = s[3], x5 = s[2], x6 = s[1], x7 = s[0];

    /* Into a tower of fields */
    slice y9 = x0 ^ x3, y13 = x0 ^ x6, y14 = x3 ^ x5, y8 = x0 ^ x5;
    slice u0 = x1 ^ x7, u2 = x4 ^ x6, y12 = y13 ^ y14, y1 = x2 ^ u0;
    slice u1 = x5 ^ u0, y15 = y9 ^ u2, y5 = x6 ^ y1, y4 = x3 ^ y1;
    slice y2 = x0 ^ y1, y6 = x7 ^ y15, y7 = u1 ^ u2, y3 = y12 ^ y4;
    slice y16 = y1 ^ y7, y10 = y1 ^ y6, y11 = x7 ^ y7, y17 = y15 ^ y16;
    slice u3 = y3 ^ y6;

    /* The norm, in GF(16). An OR or AND-NOT is the product plus some of the linear terms. */
    slice t2 = y12 & y15, t3 = y6 & ~y3, t5 = y4 & x7, t7 = y13 | y16;
    slice t8 = y5 & y1, t10 = y2 & y7, t12 = y9 & y11, t13 = y14 & y17;
    slice t15 = y8 | y10, t14 = t13 ^ t12, t16 = t15 ^ t12;
    slice t21 = t2 ^ u1 ^ t3 ^ t14, t22 = t5 ^ t2 ^ t16;
    slice t23 = t8 ^ t7 ^ t14, t24 = t10 ^ t7 ^ u3 ^ t16;

    /* Its inverse */
    slice t25 = t21 ^ t22, t26 = t21 & t23, t30 = t23 ^ t24;
    slice t29 = t22 ^ (t25 & (t24 ^ t26)), t40 = (t25 | t26) & ~(t30 & ~t22);
    slice t33 = t24 ^ (t30 & (t22 ^ t26)), t37 = (t30 | t26) & ~(t25 & ~t24);

    /* The products that give the inverse in GF(256) */
    slice t41 = t40 ^ t37, t42 = t29 ^ t33, t43 = t29 ^ t40, t44 = t33 ^ t37;
    slice t45 = t42 ^ t41, z0 = t44 & y15, z1 = t37 & y6, z2 = t33 & x7;
    slice z3 = t43 & y16, z4 = t40 & y1, z5 = t29 & y7, z6 = t42 & y11;
    slice z7 = t45 & y17, z8 = t41 & y10, z9 = t44 & y12, z10 = t37 & y3;
    slice z11 = t33 & y4, z12 = t43 & y13, z13 = t40 & y5, z14 = t29 & y2;
    slice z15 = t42 & y9, z16 = t45 & y14, z17 = t41 & y8;

    /* Out of the tower, and the affine map */
    slice t46 = z15 ^ z16, t47 = z10 ^ z11, t48 = z5 ^ z13, t49 = z9 ^ z10;
    slice t50 = z2 ^ z12, t51 = z2 ^ z5, t52 = z7 ^ z8, t53 = z0 ^ z3;
    slice t54 = z6 ^ z7, t55 = z16 ^ z17, t56 = z12 ^ t48, t57 = t50 ^ t53;
    slice t58 = z4 ^ t46, t59 = z3 ^ t54, t60 = t46 ^ t57, t61 = z14 ^ t57;
    slice t62 = t52 ^ t58, t63 = t49 ^ t58, t64 = z4 ^ t59, t65 = t61 ^ t62;
    slice t66 = z1 ^ t63, t67 = t64 ^ t65;

    s[7] = t59 ^ t63;
    s[4] = t53 ^ t66;
    s[6] = t64 ^ s[4];
    s[5] = t55 ^ t67;
    s[3] = t51 ^ t66;
    s[2] = t47 ^ t65;
    s[1] = t56 ^ t62;
    s[0] = t48 ^ t60;
}

#endif
