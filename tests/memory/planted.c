#include "tests/memory/planted.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/check.h"

/* An assertion leaves no core file and no crash report. */
static void end_quietly(int signal)
{
    (void)signal;
    _exit(1);
}

void expect_caught(void (*check)(const kemrank_kem *), const kemrank_kem *kem, const char *message)
{
    FILE *log = tmpfile();
    EXPECT(log && fflush(NULL) == 0, "no temporary file");
    const pid_t child = fork();
    EXPECT(child >= 0, "fork failed");
    if (child == 0) {
        dup2(fileno(log), STDERR_FILENO);
        signal(SIGABRT, end_quietly);
        check(kem);
        _exit(0);
    }

    int status = 0;
    char said[4096] = "";
    EXPECT(waitpid(child, &status, 0) == child, "waitpid failed");
    EXPECT(pread(fileno(log), said, sizeof said - 1, 0) >= 0, "pread failed");
    EXPECT(status != 0 && strstr(said, message), "a planted fault gave \"%s\", not \"%s\"", said,
           message);
    fclose(log);
}

static const struct kr_scheme *sound;
static planted_fault *planted;

static int faulty_decaps(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const uint8_t *sk,
                         void *open)
{
    const int status = sound->decaps(kem, ss, ct, sk, open);
    planted(ss, ct, sound->ct_bytes);
    return status;
}

const kemrank_kem *plant(const kemrank_kem *kem, planted_fault *fault)
{
    static struct kr_scheme scheme;
    static kemrank_kem faulty;
    sound = kem->scheme;
    planted = fault;
    scheme = *sound;
    scheme.decaps = faulty_decaps;
    faulty = *kem;
    faulty.scheme = &scheme;
    return &faulty;
}
