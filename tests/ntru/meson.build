# One program for each set and back end, compiled with the flags of that scheme's unit.
kernel_sources = files('arithmetic.c', 'cases.c', 'kernels_test.c', 'packing.c', 'sampling.c')
any_ntru = false
foreach set_name, set : ntru_sets
  foreach backend_name, flags : backend_args
    unit = 'scheme-@0@-@1@'.format(set_name, backend_name.underscorify())
    if unit in unit_flags
      id = f'-DID="@set_name@/@backend_name@"'
      c_tests += [[f'@set_name@-@backend_name@', kernel_sources, unit_flags[unit] + [id, '-O1']]]
      any_ntru = true
    endif
  endforeach
endforeach

if any_ntru and 'ref' in backend_args
  c_tests += [['ntru-malformed', files('malformed_test.c'), []]]
endif
