c_tests += [['redraw', files('redraw_test.c'), []]]

# One program for each back end, compiled with the flags of that scheme's unit.
foreach backend_name : backend_args.keys()
  unit = 'scheme-sntrup761-' + backend_name.underscorify()
  if unit in unit_flags
    flags = unit_flags[unit] + [f'-DID="sntrup761/@backend_name@"', '-O1']
    c_tests += [[f'sntrup761-@backend_name@', files('kernels_test.c'), flags]]
  endif
endforeach
