#include "harness/timing/this_system.hpp"

#include <dirent.h>
#include <unistd.h>

#include <cstdio>

#include "harness/support/system.hpp"
#include "harness/timing/placement.hpp"

#ifdef __linux__
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/syscall.h>
#elif defined(__APPLE__)
#include <dlfcn.h>
#include <pthread/qos.h>
#endif

namespace kemrank
{
namespace
{

// Only macOS's counters are loaded at run time, so a harness for Linux can be static.
void *find_symbol([[maybe_unused]] const char *library, [[maybe_unused]] const char *name)
{
#ifdef __APPLE__
    if (!library)
        return dlsym(RTLD_DEFAULT, name);
    void *handle = dlopen(library, RTLD_LAZY);
    return handle ? dlsym(handle, name) : nullptr;
#else
    return nullptr;
#endif
}

// These two use C's calls, since <fstream> and <filesystem> are slow to compile.
std::string read_file(const std::string &path)
{
    std::string text;
    if (std::FILE *file = std::fopen(path.c_str(), "r")) {
        for (int c = 0; (c = std::getc(file)) != EOF;)
            text += static_cast<char>(c);
        std::fclose(file);
    }
    if (!text.empty() && text.back() == '\n')
        text.pop_back();
    return text;
}

std::vector<std::string> list_folder(const std::string &path)
{
    std::vector<std::string> paths;
    if (DIR *folder = opendir(path.c_str())) {
        while (const dirent *entry = readdir(folder))
            if (entry->d_name[0] != '.')
                paths.push_back(path + "/" + entry->d_name);
        closedir(folder);
    }
    return paths;
}

#ifdef __linux__
int pin(const System &system)
{
    cpu_set_t mask;
    if (sched_getaffinity(0, sizeof mask, &mask) != 0)
        return -1;
    std::vector<int> allowed;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &mask))
            allowed.push_back(cpu);
    const int cpu = fastest_core(system, allowed, sched_getcpu());
    CPU_ZERO(&mask);
    CPU_SET(cpu, &mask);
    return sched_setaffinity(0, sizeof mask, &mask) == 0 ? cpu : -1;
}
#endif

} // namespace

System settle_on_this_system()
{
    System system;
    system.papi = KR_HAVE_PAPI;
    system.static_link = KR_STATIC;
    system.root = geteuid() == 0;
    system.symbol = find_symbol;
    system.read = read_file;
    system.list = list_folder;
#ifdef __aarch64__
    system.arm = true;
#endif
#ifdef __linux__
    system.open_event = [](perf_event_attr &attributes) {
        return static_cast<int>(syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0UL));
    };
    system.current_cpu = sched_getcpu;
    system.cpu = pin(system);
#elif defined(__APPLE__)
    system.macos = true;
    pthread_set_qos_class_self_np(QOS_CLASS_USER_INTERACTIVE, 0);
#endif
    return system;
}

} // namespace kemrank
