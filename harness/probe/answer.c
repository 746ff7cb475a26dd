/* The `answer` command. It knows no expected value: whoever asks compares.
 *
 * A request is a line with an operation and its inputs in hex:
 *
 *   keygen COINS     gives pk and sk
 *   encaps PK COINS  gives ct and ss
 *   decaps CT SK     gives ss
 *
 * `encaps-prepared` and `decaps-prepared` are the same, but prepare the key first.
 * "-" in place of PK, SK or CT stands for the latest such output. A reply has the outputs, the
 * call's `status`, and a `fault` if the call wrote anywhere else. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/probe/probe.h"
#include "harness/support/guarded.h"
#include "harness/support/text.h"
#include "harness/workloads/task.h"

/* Callers' buffers need no alignment, so these have none. A peer makes no such promise. */
#define MISALIGNMENT 1

enum field { PK, SK, CT, SS, KEYGEN_COINS, ENCAPS_COINS, FIELDS, NONE = FIELDS };
static const char *const field_names[] = {"pk", "sk", "ct", "ss", "coins", "coins"};
static const char hex_digits[] = "0123456789abcdef";

static const struct request {
    const char *name;
    enum field inputs[2], outputs[2];
    enum field prepared; /* the input that it prepares */
} requests[] = {
    {"keygen", {KEYGEN_COINS, NONE}, {PK, SK}, NONE},
    {"encaps", {PK, ENCAPS_COINS}, {CT, SS}, NONE},
    {"decaps", {CT, SK}, {SS, NONE}, NONE},
    {"encaps-prepared", {PK, ENCAPS_COINS}, {CT, SS}, PK},
    {"decaps-prepared", {CT, SK}, {SS, NONE}, SK},
};

struct session {
    const kemrank_kem *kem;
    size_t bytes[FIELDS];
    struct kr_guarded latest[FIELDS]; /* copies of the outputs */
    struct kr_guarded given[FIELDS];  /* copies of the inputs, to show that the call left them */
};

static int digit(char c, enum field field)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    if (c >= 'a' && c <= 'f')
        return c - 'a' + 10;
    kr_refuse("%s is not in lower-case hex", field_names[field]);
}

static void parse_input(struct session *session, enum field field, const char *text)
{
    const size_t bytes = session->bytes[field];
    uint8_t *out = session->given[field].data;
    if (text && field < SS && strcmp(text, "-") == 0) {
        memcpy(out, session->latest[field].data, bytes);
        return;
    }
    if (!text || strlen(text) != 2 * bytes)
        kr_refuse("%s must have %zu bytes", field_names[field], bytes);
    for (size_t i = 0; i < bytes; i++)
        out[i] = (uint8_t)(digit(text[2 * i], field) << 4 | digit(text[2 * i + 1], field));
}

static void print_output(enum field field, const struct kr_guarded *value)
{
    printf(",\"%s\":\"", field_names[field]);
    for (size_t i = 0; i < value->bytes; i++) {
        putchar_unlocked(hex_digits[value->data[i] >> 4]);
        putchar_unlocked(hex_digits[value->data[i] & 15]);
    }
    putchar('"');
}

static int call(const kemrank_kem *kem, const struct request *request, const struct kr_guarded *at)
{
    switch (request->outputs[0]) {
    case PK:
        return kemrank_keygen_derand(kem, at[PK].data, at[SK].data, at[KEYGEN_COINS].data);
    case CT:
        return kemrank_encaps_derand(kem, at[CT].data, at[SS].data, at[PK].data,
                                     at[ENCAPS_COINS].data);
    default:
        return kemrank_decaps(kem, at[SS].data, at[CT].data, at[SK].data);
    }
}

static void invert(const struct kr_guarded *buffer)
{
    for (size_t i = 0; i < buffer->bytes; i++)
        buffer->data[i] ^= 0xff;
}

/* The call gets a copy of the prepared key. Meanwhile the original and the key's bytes are spoilt,
 * so that it cannot depend on either. It is made even if the key was refused. */
static int call_prepared(const kemrank_kem *kem, enum field key, const struct kr_guarded *at,
                         const char **fault)
{
    const size_t bytes =
        key == PK ? kemrank_prepared_public_key_bytes(kem) : kemrank_prepared_secret_key_bytes(kem);
    struct kr_guarded made = kr_guarded_new(bytes, 0), copy = kr_guarded_new(bytes, 0);
    const int refused = key == PK ? kemrank_prepare_public_key(kem, made.data, at[PK].data)
                                  : kemrank_prepare_secret_key(kem, made.data, at[SK].data);
    memcpy(copy.data, made.data, bytes);
    invert(&made);
    invert(&at[key]);
    const int status = key == PK
                           ? kemrank_encaps_prepared_derand(kem, at[CT].data, at[SS].data,
                                                            copy.data, at[ENCAPS_COINS].data)
                           : kemrank_decaps_prepared(kem, at[SS].data, at[CT].data, copy.data);
    invert(&at[key]);
    invert(&made);

    if (status != refused && !kr_as_peer(kem))
        *fault = "gave another status than preparing";
    if (memcmp(copy.data, made.data, bytes) != 0)
        *fault = "changed its prepared";
    const bool made_within = kr_guarded_free(&made), copy_within = kr_guarded_free(&copy);
    if (!made_within || !copy_within)
        *fault = "wrote outside its prepared";
    return status;
}

static void answer(struct session *session, char *line)
{
    const char *name = strsep(&line, " ");
    const struct request *request = requests;
    while (strcmp(request->name, name) != 0)
        if (++request == requests + KR_COUNT(requests))
            kr_refuse("unknown request '%s'; choose keygen, encaps or decaps", name);

    struct kr_guarded buffers[FIELDS];
    for (enum field field = 0; field < FIELDS; field++)
        buffers[field] =
            kr_guarded_new(session->bytes[field], kr_as_peer(session->kem) ? 0 : MISALIGNMENT);
    for (size_t i = 0; i < 2 && request->inputs[i] != NONE; i++) {
        const enum field field = request->inputs[i];
        parse_input(session, field, strsep(&line, " "));
        memcpy(buffers[field].data, session->given[field].data, session->bytes[field]);
    }
    if (line)
        kr_refuse("%s has too many inputs", name);

    const char *fault = NULL;
    enum field culprit = request->prepared;
    printf("{\"status\":%d", request->prepared == NONE
                                 ? call(session->kem, request, buffers)
                                 : call_prepared(session->kem, request->prepared, buffers, &fault));

    for (size_t i = 0; i < 2; i++) {
        const enum field in = request->inputs[i], out = request->outputs[i];
        if (in != NONE &&
            memcmp(buffers[in].data, session->given[in].data, buffers[in].bytes) != 0) {
            fault = "changed its input";
            culprit = in;
        }
        if (out != NONE) {
            print_output(out, &buffers[out]);
            memcpy(session->latest[out].data, buffers[out].data, buffers[out].bytes);
        }
    }
    for (enum field field = 0; field < FIELDS; field++) {
        if (!kr_guarded_free(&buffers[field])) {
            fault = "wrote outside";
            culprit = field;
        }
    }
    if (fault)
        printf(",\"fault\":\"%s %s\"", fault, field_names[culprit]);
    puts("}");
}

int kr_probe_answer(const char *id)
{
    const kemrank_kem *kem = kemrank_find(id);
    if (!kem && kr_find_peer)
        kem = kr_find_peer(id);
    if (!kem)
        kr_refuse("this build has no implementation '%s' that this CPU can run", id);
    const struct kr_scheme *scheme = kem->scheme;
    const size_t ss_bytes = kr_as_peer(kem) ? kr_as_peer(kem)->ss_bytes : KR_SHARED_SECRET_BYTES;
    struct session session = {
        .kem = kem,
        .bytes = {scheme->pk_bytes, scheme->sk_bytes, scheme->ct_bytes, ss_bytes,
                  scheme->keygen_coin_bytes, scheme->encaps_coin_bytes},
    };
    for (enum field field = 0; field < FIELDS; field++) {
        session.latest[field] = kr_guarded_new(session.bytes[field], 0);
        session.given[field] = kr_guarded_new(session.bytes[field], 0);
    }
    for (char *line; (line = kr_read_line());)
        answer(&session, line);
    for (enum field field = 0; field < FIELDS; field++) {
        kr_guarded_free(&session.latest[field]);
        kr_guarded_free(&session.given[field]);
    }
    return 0;
}
