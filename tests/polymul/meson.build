c_tests += [['multipliers', files('cases.c', 'contract.c', 'faults.c', 'multipliers.c'), []]]

byte_products = []
foreach ring, by_isa : narrow_sources
  foreach name, backend : backends
    token = name.underscorify()
    if rings[ring]['wrap'] == 1 and backend['isa'] in by_isa and f'@ring@-@token@' in ring_units
      byte_products += 'ROW(@0@, @1@, @2@)'.format(ring, token, backend['features'])
    endif
  endforeach
endforeach
if byte_products.length() > 0
  c_tests += [['byte-products', files('byte_products.c'), ['-DROWS=' + ' '.join(byte_products)]]]
endif

reducers = {}
foreach unused, entry : manifest['implementations']
  if entry['backend'] == 'ref' and sets[entry['set']]['ring'] == 'kyber' and entry['multiplier'] in ['toom', 'schoolbook']
    reducers += {entry['multiplier']: entry['plan']}
  endif
endforeach
foreach name, plan : reducers
  sources = [files('reduce_test.c'), name == 'toom' ? toom_sources[plan]['ref'][1] : []]
  flags = backend_args['ref'] + ring_args['kyber'] + ['-DTOOM=@0@'.format((name == 'toom').to_int()), '-DKR_PLAN=' + plan]
  c_tests += [['reduce-' + name, sources, flags + ['-UKR_BACKEND', '-DKR_BACKEND=mock']]]
endforeach
