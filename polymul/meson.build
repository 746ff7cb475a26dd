# To add a multiplier, give it a folder and name it here.
strategies = ['ntt', 'toom', 'tmvp', 'schoolbook']

# The fields are those of struct kr_ring.
rings = {
  'kyber': {'family': 'kyber', 'n': 256, 'q': 3329, 'log_q': 0, 'wrap': -1,
            'max_terms': 4, 'max_small': 3, 'max_weight': 8, 'needs_full': 1},
  'saber': {'family': 'saber', 'n': 256, 'q': 8192, 'log_q': 13, 'wrap': -1,
            'max_terms': 4, 'max_small': 5, 'max_weight': 12, 'needs_full': 0},
}
foreach row : [[509, 2048, 11], [677, 2048, 11], [701, 8192, 13], [821, 4096, 12], [1229, 4096, 12], [1373, 16384, 14]]
  rings += {
    'ntru@0@'.format(row[0]): {'family': 'ntru', 'n': row[0], 'q': row[1], 'log_q': row[2], 'wrap': 1,
                               'max_terms': 1, 'max_small': 1, 'max_weight': 1, 'needs_full': 1},
  }
endforeach

ring_args = {}
foreach name, ring : rings
  args = ['-DKR_RING=' + name, '-DKR_RING_TITLE="@0@"'.format(name)]
  foreach field : ['n', 'q', 'log_q', 'wrap', 'max_terms', 'max_small', 'max_weight', 'needs_full']
    args += '-DKR_@0@=(@1@)'.format(field.to_upper(), ring[field])
  endforeach
  ring_args += {name: args}
  units += [['ring-' + name, files('ring.c'), args]]
endforeach

# Sets `kyber_domain_sources`, per ISA: what every multiplier of Kyber's ring relies on.
subdir('kyber_domain')

# Sets `toeplitz`: the generator that `tmvp` shares with NTRU.
subdir('tmvp/generate')

# A strategy's folder sets `strategy`, a dictionary with these keys:
#   sources  {family or ring: {ISA: sources}}, which define the table KR_RING_NAME(<strategy>)
#   kernels  optional, {family or ring: sources}, which define KR_RING_NAME(<strategy>_kernels)
#   absent   optional, {family or ring: why the strategy cannot work there}
multipliers = {}
foreach name : strategies
  if get_option('multipliers').length() == 0 or name in get_option('multipliers')
    subdir(name)
    multipliers += {name: strategy}
  endif
endforeach
