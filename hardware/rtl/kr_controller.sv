// Runs a program. Word n of the ROM is the entry of program n: where each unit's instructions
// start. The units take turns to fetch, and the program is over when all four are at `end`.
module kr_controller #(
    parameter PROGRAMS = "programs.hex"
) (
    input  logic         clk,
    input  logic         reset,
    input  logic         launch,
    input  logic [  4:0] number,
    input  logic         refuse,        // a key check fails
    input  logic         overdue,       // the program's waits will never end
    output logic         busy,
    output logic         clear,         // holds the units idle
    output logic         finished,
    output logic         refused,
    output logic         illegal,
    output logic [  9:0] window_first,  // the words of data RAM that hold the outputs
    output logic [  9:0] window_end,
    input  logic [  3:0] ready,
    input  logic [  3:0] done,
    output logic [  3:0] start,
    output logic [ 15:0] opcodes,
    output logic [127:0] operands
);
  localparam int PC = kr_pkg::PC_BITS, COUNT = kr_pkg::COUNT_BITS;
  localparam int BITS = kr_pkg::INSTRUCTION_BITS;

  logic entering, running, offering, key_is_bad, fault, over;
  logic [1:0] turn;
  logic [4*PC-1:0] pcs;
  logic [PC-1:0] pc;
  logic [4*COUNT-1:0] completed;
  logic [BITS-1:0] fetched;
  logic [3:0] ended, faults;

  assign busy = entering || running;
  assign clear = !running;
  assign fault = entering ? fetched[BITS-1-:4] != kr_pkg::OP_ENTRY :
      running && (faults != 0 || overdue);
  assign over = running && &ended && !overdue;

  kr_select #(PC, 4) whose_turn (
      .ways  (pcs),
      .index (turn),
      .chosen(pc)
  );
  kr_rom #(BITS, PC, PROGRAMS) programs (
      .clk,
      .address(running ? pc : PC'(number)),
      .data(fetched)
  );

  for (genvar u = 0; u < 4; u++) begin : unit
    kr_issuer #(u) issuer (
        .clk,
        .clear,
        .entry(fetched[PC*u+:PC]),
        .pc(pcs[PC*u+:PC]),
        .offered(offering && turn == 2'(u + 1)),
        .fetched,
        .others({
          completed[COUNT*((u+3)%4)+:COUNT],
          completed[COUNT*((u+2)%4)+:COUNT],
          completed[COUNT*((u+1)%4)+:COUNT]
        }),
        .completed(completed[COUNT*u+:COUNT]),
        .ended(ended[u]),
        .illegal(faults[u]),
        .ready(ready[u]),
        .done(done[u]),
        .start(start[u]),
        .opcode(opcodes[4*u+:4]),
        .operands(operands[32*u+:32])
    );
  end

  always_ff @(posedge clk) begin
    entering <= launch;
    offering <= running;
    turn <= running ? turn + 1 : 0;
    if (entering) running <= 1;
    if (running && refuse) key_is_bad <= 1;
    if (over || fault) {running, finished, refused, illegal} <= {2'b01, over && key_is_bad, fault};
    if (over && !key_is_bad) {window_end, window_first} <= operands[32*kr_pkg::PACK+:20];
    if (launch || reset) {key_is_bad, finished, refused, illegal, window_end, window_first} <= 0;
    if (reset) {entering, running} <= 0;
  end
endmodule
