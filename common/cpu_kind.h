/* Which processor this is, for choices that only a measurement can settle. */
#ifndef KR_CPU_KIND_H
#define KR_CPU_KIND_H

/* As /proc/cpuinfo gives vendor_id, cpu family and model. Off x86-64 it is all zero. */
struct kr_cpu_kind {
    char vendor[13];
    unsigned family, model;
};

struct kr_cpu_kind kr_cpu_kind(void);

#endif
