rings = manifest['rings']
ring_args = {}
foreach name, ring : rings
  args = ['-DKR_RING=' + name, '-DKR_RING_TITLE="@0@"'.format(ring['name']), '-DKR_TAIL=' + ring['tail']]
  foreach field : ['n', 'q', 'log_q', 'wrap', 'max_terms', 'max_small', 'max_weight', 'needs_full']
    args += '-DKR_@0@=(@1@)'.format(field.to_upper(), ring[field])
  endforeach
  ring_args += {name: args}
  units += [['ring-' + name, files('ring.c'), args]]
endforeach

# Sets `kyber_domain_sources`, per ISA: what every multiplier of Kyber's ring relies on.
subdir('kyber_domain')

# Sets `toeplitz`: the generator that `tmvp` shares with narrow/.
subdir('tmvp/generate')
subdir('narrow')

# A strategy's folder has a strategy.toml, and sets `strategy`, a dictionary with these keys:
#   sources  {family or ring: {ISA: sources}}, which define the table KR_RING_NAME(<strategy>)
#   kernels  optional, {family or ring: sources}, which define KR_RING_NAME(<strategy>_kernels)
#   plan_kernels  optional, {plan: {ISA: sources}}, in place of `kernels`
# A strategy that follows recipes keys its sources by plan. It finds them in `plans`,
# {name: {ring, recipe}}: one for each recipe that a tuning or an id gives.
multipliers = {}
foreach name, unused : manifest['strategies']
  plans = {}
  foreach plan_name, plan : manifest['plans']
    plans += plan['strategy'] == name ? {plan_name: plan} : {}
  endforeach
  subdir(name)
  multipliers += {name: strategy}
endforeach

# Sets `general_writing`, for the multipliers that general/ writes.
subdir('general')
subdir('inverse')

# By id, each multiplier's module: its unit, sources, flags, symbol and kernels.
multiplier_modules = {}
written = {}
foreach id, entry : manifest['implementations'] + manifest['products']
  ring = entry['ring']
  family_name = rings[ring]['family']
  isa = backends[entry['backend']]['isa']
  lender = backends[entry['backend']]['lender']
  plan = entry['plan']
  module = {
    'unit': '-'.join([entry['multiplier'], plan, lender.underscorify()]),
    'symbol': entry['symbol'],
    'flags': all_backend_args[lender] + ring_args[ring],
  }
  if entry['general'] == 1
    unit = module['unit']
    if unit not in written
      command = [general_command, entry['multiplier'], rings[ring]['name'], lender, entry['recipe'] == '' ? [] : entry['recipe']]
      written += {unit: custom_target(output: unit + '.c', command: command, kwargs: general_writing)}
    endif
    module += {'sources': [written[unit]], 'kernels': []}
  else
    strategy = multipliers[entry['multiplier']]
    sources = strategy['sources'].get(plan, strategy['sources'].get(family_name, {}))
    kernels = strategy.get('kernels', {})
    kernels = kernels.get(ring, kernels.get(family_name, []))
    plan_kernels = strategy.get('plan_kernels', {}).get(plan, {})
    module += {
      'sources': sources.get(lender, sources[isa]),
      'kernels': plan_kernels.get(lender, plan_kernels.get(isa, kernels)),
    }
  endif
  if plan != ring  # Each recipe compiles the strategy's sources under names of its own.
    in_source = '_'.join(['kr', ring, lender.underscorify(), entry['multiplier']])
    renames = ['-DKR_PLAN=' + plan]
    foreach suffix : ['', '_kernels']
      renames += '-D@0@@2@=@1@@2@'.format(in_source, entry['symbol'], suffix)
    endforeach
    module += {'flags': module['flags'] + renames}
  endif
  multiplier_modules += {id: module}
endforeach

# A user's ring has no scheme, so its multipliers have a table of their own.
declared = {}
foreach id, entry : manifest['products']
  module = multiplier_modules[id]
  declared += {module['unit']: [module['sources'], module['flags']]}
  product_rows += {id: 'KR_PRODUCTS("@0@", @1@, @2@)'.format(id, backends[entry['backend']]['features'], module['symbol'])}
  parts += {id: ['ring-' + entry['ring'], module['unit']]}
endforeach
foreach name, unit : declared
  units += [[name] + unit]
endforeach
