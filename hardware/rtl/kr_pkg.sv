// The constants that the modules share. hardware/isa.py encodes what they decode.
package kr_pkg;
  localparam int Q = 3329;

  // An instruction is {opcode, three waits, operands}.
  localparam int COUNT_BITS = 6;
  localparam int INSTRUCTION_BITS = 4 + 3 * COUNT_BITS + 32;
  localparam int PC_BITS = 11;

  localparam int HASH = 0, UNPACK = 1, ARITHMETIC = 2, PACK = 3;

  localparam logic [3:0] OP_ENTRY = 1, OP_END = 2;
  localparam logic [3:0] OP_ABSORB = 3, OP_FINISH = 4;
  localparam logic [3:0] OP_UNIFORM = 5, OP_NOISE = 6, OP_UNPACK = 7, OP_DIGEST = 8;
  localparam logic [3:0] OP_NTT = 9, OP_INTT = 10, OP_DOT = 11, OP_ADD = 12;
  localparam logic [3:0] OP_PACK = 13, OP_MOVE = 14;

  // Hash functions. The upper bit is set for SHAKE; 0 is SHA3-256 and 3 is SHAKE256.
  localparam logic [1:0] SHA3_512 = 1, SHAKE128 = 2;

  // Where the butterflies take their operands.
  localparam logic [1:0] A_LOW = 0, A_EVEN = 1, A_INPUT = 2, A_ZERO = 3;
  localparam logic [1:0] B_HIGH = 0, B_ODD = 1, B_INPUT = 2, B_CROSSED = 3;
  localparam logic [1:0] W_TABLE = 0, W_ROOT = 1, W_EVEN = 2, W_ODD = 3;

  // The last 64-bit lane of a function's rate: 1600 bits less twice its strength.
  function automatic logic [4:0] last_lane(input logic [1:0] hash);
    case (hash)
      SHA3_512: last_lane = 5'((1600 - 2 * 512) / 64 - 1);
      SHAKE128: last_lane = 5'((1600 - 2 * 128) / 64 - 1);
      default:  last_lane = 5'((1600 - 2 * 256) / 64 - 1);
    endcase
  endfunction
endpackage
