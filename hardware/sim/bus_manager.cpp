/* An AXI4-Lite manager for the Verilated coprocessor. It touches the pins alone, and knows nothing
 * of Kyber. Each line of input is a command, and gets one line of JSON:
 *
 *   transfer TO HEX STROBES FROM WORDS LIMIT   writes HEX ("-" for nothing) while it reads WORDS
 *   wait LIMIT                                 runs the clock until the interrupt
 *   reset                                      holds the reset for one cycle
 *   stall PERCENT                              from now on, delays each channel at random
 *
 * LIMIT is in cycles. A breach of the protocol by the circuit ends the program. */
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "Vkr_coprocessor.h"

namespace
{

using Words = std::vector<uint32_t>;
constexpr size_t word_digits = 8;
constexpr uint32_t address_mask = (1U << 14) - 1;

void require(bool holds, const char *complaint)
{
    if (!holds) {
        std::cerr << complaint << '\n';
        std::exit(1);
    }
}

/* Hex is in the order of the bytes, and the bus is little-endian. */
Words parse(const std::string &hex)
{
    Words words;
    for (size_t at = 0; at + word_digits <= hex.size(); at += word_digits)
        words.push_back(
            __builtin_bswap32(std::strtoul(hex.substr(at, word_digits).c_str(), nullptr, 16)));
    return words;
}

/* A response channel, which must hold what it offers until that is taken. */
class Responses
{
  public:
    Words data;
    size_t errors = 0;

    void watch(bool valid, bool ready, unsigned response, uint32_t word, size_t requests)
    {
        const uint64_t offer = uint64_t{response} << 32 | word;
        require(!waiting || (valid && offer == held), "a response changed before it was taken");
        require(!valid || data.size() < requests, "a response came without a request");
        waiting = valid && !ready;
        held = offer;
        if (valid && ready) {
            data.push_back(word);
            errors += response != 0;
        }
    }

  private:
    bool waiting = false;
    uint64_t held = 0;
};

class Manager
{
  public:
    Manager(VerilatedContext &context, unsigned seed) : pins(&context), noise(seed)
    {
        pins.aclk = 0;
        reset();
    }

    void reset()
    {
        pins.awvalid = pins.wvalid = pins.arvalid = pins.bready = pins.rready = pins.aresetn = 0;
        tick();
        pins.aresetn = 1;
        require(!pins.bvalid && !pins.rvalid, "a response outlived the reset");
    }

    void stall(unsigned percent) { stall_percent = percent; }

    void wait(unsigned limit)
    {
        unsigned cycles = 0;
        for (; !pins.irq && cycles < limit; cycles++)
            tick();
        std::printf(R"("irq":%d,"cycles":%u)", pins.irq, cycles);
    }

    void transfer(uint32_t to, const Words &words, unsigned strobes, uint32_t from, size_t count,
                  unsigned limit)
    {
        size_t addressed = 0, sent = 0, asked = 0;
        Responses written, read;
        unsigned cycles = 0;
        const auto complete = [&] {
            return written.data.size() == words.size() && read.data.size() == count;
        };
        for (; !complete() && cycles < limit; cycles++) {
            /* A request stays until it is taken. Between requests, its pins carry noise. */
            pins.awvalid = pins.awvalid || (addressed < words.size() && eager());
            pins.wvalid = pins.wvalid || (sent < words.size() && eager());
            pins.arvalid = pins.arvalid || (asked < count && eager());
            pins.awaddr = (pins.awvalid ? to + 4 * addressed : noise()) & address_mask;
            pins.wdata = pins.wvalid ? words[sent] : noise();
            pins.wstrb = (pins.wvalid ? strobes : noise()) & 15;
            pins.araddr = (pins.arvalid ? from + 4 * asked : noise()) & address_mask;
            pins.bready = eager();
            pins.rready = eager();
            pins.eval();

            written.watch(pins.bvalid, pins.bready, pins.bresp, 0, std::min(addressed, sent));
            read.watch(pins.rvalid, pins.rready, pins.rresp, pins.rdata, asked);
            const bool aw = pins.awvalid && pins.awready, w = pins.wvalid && pins.wready;
            const bool ar = pins.arvalid && pins.arready;
            edge();
            advance(aw, pins.awvalid, addressed);
            advance(w, pins.wvalid, sent);
            advance(ar, pins.arvalid, asked);
        }
        std::printf(R"("complete":%d,"cycles":%u,"errors":%zu,"data":")", complete(), cycles,
                    written.errors + read.errors);
        for (const uint32_t word : read.data)
            std::printf("%08x", __builtin_bswap32(word));
        std::putchar('"');
    }

  private:
    Vkr_coprocessor pins;
    std::mt19937 noise;
    unsigned stall_percent = 0;

    bool eager() { return noise() % 100 >= stall_percent; }

    static void advance(bool taken, CData &valid, size_t &count)
    {
        count += taken;
        valid = valid && !taken;
    }

    void edge()
    {
        pins.aclk = 1;
        pins.eval();
        pins.aclk = 0;
    }

    void tick()
    {
        pins.eval();
        edge();
    }
};

} // namespace

int main(int argc, char **argv)
{
    require(argc == 2, "give a seed for the stalls and the state at power-on");
    const int seed = static_cast<int>(std::strtol(argv[1], nullptr, 10));
    VerilatedContext context;
    context.threads(1);
    context.randReset(2);
    context.randSeed(seed);
    Manager manager(context, seed);

    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream fields(line);
        std::string command, hex;
        unsigned to = 0, strobes = 0, from = 0, count = 0, limit = 0;
        fields >> command;
        std::putchar('{');
        if (command == "transfer" && fields >> to >> hex >> strobes >> from >> count >> limit)
            manager.transfer(to, parse(hex), strobes, from, count, limit);
        else if (command == "wait" && fields >> limit)
            manager.wait(limit);
        else if (command == "reset")
            manager.reset();
        else if (command == "stall" && fields >> count)
            manager.stall(count);
        else
            require(false, "unknown command");
        std::puts("}");
        std::fflush(stdout);
    }
    return 0;
}
