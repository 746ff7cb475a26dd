// One unit's place in the program: holds its next instruction, and starts it once the other units
// have completed as many instructions as it waits for.
module kr_issuer #(
    parameter  int UNIT  = 0,
    localparam int COUNT = kr_pkg::COUNT_BITS
) (
    input  logic                                clk,
    input  logic                                clear,
    input  logic [         kr_pkg::PC_BITS-1:0] entry,
    output logic [         kr_pkg::PC_BITS-1:0] pc,
    input  logic                                offered,    // `fetched` is the word at `pc`
    input  logic [kr_pkg::INSTRUCTION_BITS-1:0] fetched,
    input  logic [                 3*COUNT-1:0] others,
    output logic [                   COUNT-1:0] completed,
    output logic                                ended,
    output logic                                illegal,
    input  logic                                ready,
    input  logic                                done,
    output logic                                start,
    output logic [                         3:0] opcode,
    output logic [                        31:0] operands
);
  logic valid, legal, due;
  logic [3*COUNT-1:0] waits;
  logic [3:0] width;
  logic packable;

  assign width = operands[13:10];
  assign packable = width == 1 || width == 4 || width == 5 || (width >= 10 && width <= 12);

  always_comb
    case (opcode)
      kr_pkg::OP_END: legal = 1;
      kr_pkg::OP_ABSORB: legal = UNIT == kr_pkg::HASH && operands[17:10] != 0;
      kr_pkg::OP_FINISH: legal = UNIT == kr_pkg::HASH;
      kr_pkg::OP_UNIFORM: legal = UNIT == kr_pkg::UNPACK && width == 12;
      kr_pkg::OP_NOISE: legal = UNIT == kr_pkg::UNPACK && (width == 4 || width == 6);
      kr_pkg::OP_UNPACK: legal = UNIT == kr_pkg::UNPACK && packable;
      kr_pkg::OP_DIGEST: legal = UNIT == kr_pkg::UNPACK && width != 0 && width <= 8;
      kr_pkg::OP_NTT, kr_pkg::OP_INTT, kr_pkg::OP_DOT, kr_pkg::OP_ADD:
      legal = UNIT == kr_pkg::ARITHMETIC;
      kr_pkg::OP_PACK: legal = UNIT == kr_pkg::PACK && packable;
      kr_pkg::OP_MOVE: legal = UNIT == kr_pkg::PACK && operands[31:30] != 3;
      default: legal = 0;
    endcase

  always_comb begin
    due = valid;
    for (int i = 0; i < 3; i++) if (others[COUNT*i+:COUNT] < waits[COUNT*i+:COUNT]) due = 0;
  end

  assign illegal = valid && !legal;
  assign ended = due && opcode == kr_pkg::OP_END;
  assign start = due && legal && ready && opcode != kr_pkg::OP_END;

  always_ff @(posedge clk) begin
    if (start) valid <= 0;
    if (offered && !valid) begin
      {opcode, waits, operands} <= fetched;
      valid <= 1;
      pc <= pc + 1;
    end
    if (done) completed <= completed + 1;
    if (clear) begin
      {valid, completed} <= 0;
      pc <= entry;
    end
  end
endmodule
