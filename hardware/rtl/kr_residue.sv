// A table of (index * 2^SHIFT mod q): one LUT per bit.
module kr_residue #(
    parameter int BITS  = 6,
    parameter int SHIFT = 12
) (
    input  logic [BITS-1:0] index,
    output logic [    11:0] residue
);
  function automatic logic [2**BITS-1:0] column(input integer position);
    integer i;
    for (i = 0; i < 2 ** BITS; i++) column[i] = ((i << SHIFT) % kr_pkg::Q >> position) % 2 == 1;
  endfunction

  for (genvar position = 0; position < 12; position++) begin : digit
    localparam logic [2**BITS-1:0] COLUMN = column(position);
    assign residue[position] = COLUMN[index];
  end
endmodule
