// A coprocessor for Kyber and ML-KEM behind AXI4-Lite. docs/coprocessor.md is its manual.
module kr_coprocessor #(
    parameter int BUTTERFLIES = 8,  // 4 or 8
    parameter PROGRAMS = "programs.hex",
    parameter TWIDDLES = "twiddles.hex"
) (
    input  logic        aclk,
    input  logic        aresetn,  // synchronous
    input  logic        awvalid,
    output logic        awready,
    input  logic [13:0] awaddr,
    input  logic        wvalid,
    output logic        wready,
    input  logic [31:0] wdata,
    input  logic [ 3:0] wstrb,
    output logic        bvalid,
    input  logic        bready,
    output logic [ 1:0] bresp,
    input  logic        arvalid,
    output logic        arready,
    input  logic [13:0] araddr,
    output logic        rvalid,
    input  logic        rready,
    output logic [31:0] rdata,
    output logic [ 1:0] rresp,
    output logic        irq       // high from the end of a program until the next start
);
  localparam int WORD_BITS = $clog2(256 / BUTTERFLIES), QUADS = BUTTERFLIES / 4;
  localparam int H = kr_pkg::HASH, U = kr_pkg::UNPACK, A = kr_pkg::ARITHMETIC, P = kr_pkg::PACK;

  if (BUTTERFLIES != 4 && BUTTERFLIES != 8) begin : unsupported
    $error("BUTTERFLIES must be 4 or 8");
  end

  logic clk, reset;
  assign clk   = aclk;
  assign reset = !aresetn;

  // The bus and the controller.
  logic [11:0] address;
  logic [31:0] read_data;
  logic write, write_allowed, read_allowed;
  logic launch, overdue, busy, clear, refused, illegal, bad_coefficient, bad_hash;
  logic [9:0] window_first, window_end;
  logic [3:0] ready, done, start, working;
  logic [15:0] opcodes;
  logic [127:0] operands;
  logic [1:0] host_write;
  logic [63:0] a_data, b_data;

  logic unused_operands;
  assign unused_operands = ^{operands[32*U+19+:13], operands[32*A+20+:12]};

  kr_axi_lite bus (.*);

  kr_registers #(BUTTERFLIES) registers (
      .write_data(wdata),
      .finished(irq),
      .ram_write(host_write),
      .ram_data(a_data),
      .*
  );

  kr_controller #(PROGRAMS) controller (
      .number  (wdata[4:0]),
      .refuse  (bad_coefficient || bad_hash),
      .finished(irq),
      .*
  );

  // The hash unit.
  logic [1343:0] block;
  logic [1:0] block_hash, block_squeezes;
  logic full, take, block_last, sponge_valid, sponge_pop, sponge_drop;
  logic [63:0] sponge_word;
  logic [ 9:0] hash_address;

  kr_absorber absorber (
      .start(start[H]),
      .opcode(opcodes[4*H+:4]),
      .operands(operands[32*H+:32]),
      .ready(ready[H]),
      .done(done[H]),
      .address(hash_address),
      .data(a_data),
      .*
  );

  kr_sponge sponge (
      .valid(sponge_valid),
      .word(sponge_word),
      .pop(sponge_pop),
      .drop(sponge_drop),
      .permuting(working[H]),
      .*
  );

  // The unpack unit, and the input RAM that it fills.
  logic granted, unpack_store, quad_write;
  logic [9:0] unpack_address, quad_address;
  logic [47:0] quad;
  logic [WORD_BITS+3:0] input_address, output_address;
  logic [12*BUTTERFLIES-1:0] input_word, output_word, result_word;

  kr_unpacker unpacker (
      .start(start[U]),
      .opcode(opcodes[4*U+:4]),
      .operands(operands[32*U+:19]),
      .ready(ready[U]),
      .done(done[U]),
      .working(working[U]),
      .refuse(bad_coefficient),
      .address(unpack_address),
      .store(unpack_store),
      .data(b_data),
      .*
  );

  for (genvar i = 0; i < QUADS; i++) begin : column
    kr_ram #(48, WORD_BITS + 4) input_ram (
        .clk,
        .write(quad_write && (QUADS == 1 || quad_address[0] == 1'(i))),
        .write_address(quad_address[9-:WORD_BITS+4]),
        .write_data(quad),
        .read_address(input_address),
        .read_data(input_word[48*i+:48])
    );
  end

  // The arithmetic unit, and the output RAM that it fills.
  logic output_write, upper_quad;
  logic [9:0] result_address;

  kr_arithmetic #(BUTTERFLIES, TWIDDLES) arithmetic (
      .start(start[A]),
      .opcode(opcodes[4*A+:4]),
      .operands(operands[32*A+:20]),
      .ready(ready[A]),
      .done(done[A]),
      .working(working[A]),
      .*
  );

  kr_ram #(12 * BUTTERFLIES, WORD_BITS + 4) output_ram (
      .clk,
      .write(output_write),
      .write_address(output_address),
      .write_data(output_word),
      .read_address(result_address[9-:WORD_BITS+4]),
      .read_data(result_word)
  );
  always_ff @(posedge clk) upper_quad <= result_address[0];

  // The pack unit.
  logic packs, packer_ready, packer_done, packer_request, packer_store, differs, mismatch;
  logic mover_ready, mover_done, mover_store;
  logic [9:0] packer_address, mover_address;
  logic [63:0] packer_word, mover_word;

  assign packs = opcodes[4*P+:4] == kr_pkg::OP_PACK;
  assign ready[P] = packer_ready && mover_ready;
  assign done[P] = packer_done || mover_done;
  assign working[P] = !ready[P];
  always_ff @(posedge clk) mismatch <= !clear && (mismatch || differs);

  kr_packer packer (
      .start(start[P] && packs),
      .operands(operands[32*P+:19]),
      .ready(packer_ready),
      .done(packer_done),
      .quad_address(result_address),
      .quad(upper_quad ? result_word[48*(QUADS-1)+:48] : result_word[47:0]),
      .request(packer_request),
      .store(packer_store),
      .address(packer_address),
      .word(packer_word),
      .data(b_data),
      .*
  );

  kr_mover mover (
      .start(start[P] && !packs),
      .operands(operands[32*P+:32]),
      .ready(mover_ready),
      .done(mover_done),
      .refuse(bad_hash),
      .store(mover_store),
      .address(mover_address),
      .word(mover_word),
      .data(b_data),
      .*
  );

  // Port A is the host's between programs. On port B, the pack unit goes first.
  assign granted = mover_ready && !packer_request;

  kr_data_ram data_ram (
      .clk,
      .a_address(busy ? hash_address : address[10:1]),
      .a_write(host_write),
      .a_write_data(wdata),
      .a_read_data(a_data),
      .b_address(granted ? unpack_address : mover_ready ? packer_address : mover_address),
      .b_write(!clear && (unpack_store || packer_store || mover_store)),
      .b_write_data(granted ? sponge_word : mover_ready ? packer_word : mover_word),
      .b_read_data(b_data)
  );
endmodule
