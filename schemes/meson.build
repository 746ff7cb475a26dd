# A family's folder has a family.toml, and sets `family`, a dictionary with these keys:
#   sources  {ISA: sources}, compiled per set and back end; they define KR_SET_NAME(scheme)
#   headers  optional, {set: {ISA: generated headers that those sources include, and further sources}}
#   shared   optional, {ISA: sources} or {ring: {ISA: sources}}, compiled per ring and back end
#   kernels  optional, sources that define KR_SET_NAME(kernels)
#   args     optional, compiler flags for `sources` and `kernels`
# In `shared`, and in a strategy's `sources`, a back end's own key overrules its ISA's.
sets = manifest['sets']
subdir('ternary')
families = {}
foreach unused, set : sets
  family_name = set['family']
  if family_name not in families
    subdir(family_name)
    families += {family_name: family}
  endif
endforeach

preference_rows = []
foreach unused, row : manifest['preferences']
  preference_rows += '{"@0@", "@0@/@1@", "@2@", @3@, @4@},'.format(row['set'], row['backend'], row['vendor'], row['family'], row['model'])
endforeach
configure_file(input: 'rows.inc.in', output: 'preferences.inc', configuration: {'ROWS': '\n'.join(preference_rows)})

units += [['api', files('../common/cpu.c', '../common/cpu_kind.c', 'api.c', 'copied_keys.c', 'operations.c', 'random.c'), []]]
foreach name, flags : backend_args
  units += [[f'wipe-stack-@name@', files('../common/wipe_stack.c'), flags]]
endforeach

# Each module of the library, by 'SET BACKEND' for a scheme and by id for a multiplier.
modules = {}
declared = {}
ring_units = []
foreach id, entry : manifest['implementations']
  set_name = entry['set']
  set = sets[set_name]
  ring = set['ring']
  family = families[set['family']]
  backend = backends[entry['backend']]
  isa = backend['isa']
  # The back ends whose multipliers and whose scheme this one runs.
  lender = backend['lender']
  owner = set['extended'] == 1 ? entry['backend'] : lender

  shared = family.get('shared', {})
  shared = shared.get(ring, shared)
  shared = shared.get(owner, shared.get(isa, [])) + (ring == 'kyber' ? kyber_domain_sources[isa] : [])
  ring_unit = ring + '-' + owner.underscorify()
  ring_units += ring_unit in ring_units ? [] : [ring_unit]
  ring_flags = all_backend_args[owner] + ring_args[ring]
  base = [f'ring-@ring@']
  if shared.length() > 0
    base += f'shared-@ring_unit@'
    declared += {base[-1]: [shared, ring_flags]}
  endif

  scheme = {
    'unit': 'scheme-@0@-@1@'.format(set_name, owner.underscorify()),
    'symbol': 'kr_@0@_@1@'.format(set_name, owner).underscorify(),
    'flags': ring_flags + family.get('args', []) + set['args'] + ['-DKR_SET=' + set_name.underscorify()],
    'kernels': family.get('kernels', []),
    'base': base,
  }
  headers = family.get('headers', {}).get(set_name, {}).get(isa, [])
  declared += {scheme['unit']: [family['sources'][isa] + headers, scheme['flags']]}

  multiplier = multiplier_modules[id] + {'base': base}
  declared += {multiplier['unit']: [multiplier['sources'], multiplier['flags']]}
  modules += {set_name + ' ' + entry['backend']: scheme, id: multiplier}

  common = 'kr_common_' + entry['backend'].underscorify()
  usual_lanes = entry['lanes'] in ['', backend['lanes']]
  row = 'KR_IMPLEMENTATION("@0@", "@1@", "@2@", @3@, @4@, @5@_scheme, @6@, @7@_@8@, @7@_wipe_stack)'.format(
    id,
    set['family'],
    set['submitted'],
    set['level'],
    backend['features'],
    scheme['symbol'],
    multiplier['symbol'],
    common,
    usual_lanes ? set['hash'] : 'keccak_in_' + entry['lanes'],
  )
  implementation_rows += {id: row}
  hashes = [set['hash'] + '-' + entry['backend']] + (backend['shake'] == '' ? [] : ['keccak-' + backend['shake']])
  hashes += usual_lanes ? [] : ['other-lanes-' + entry['backend']]
  parts += {id: base + hashes + [scheme['unit'], multiplier['unit'], 'wipe-stack-' + entry['backend']]}
endforeach
foreach name, unit : declared
  units += [[name] + unit]
endforeach

# A list of kernels comes with the list of `ref`, which it is checked against.
declared = {}
foreach unused, list : manifest['kernel_lists']
  symbols = []
  needed = []
  foreach name : [list['backend'], 'ref']
    if list['owner'] == 'hash' and name in backend_args
      symbols += 'kr_common_@0@_@1@_kernels'.format(name.underscorify(), list['module'])
      needed += [list['module'] + '-' + name, 'kernels-@0@-@1@'.format(list['module'], name)]
      needed += list['module'] == 'keccak' and name in other_lanes ? [f'other-lanes-@name@'] : []
      continue
    endif
    key = list['owner'] == 'scheme' ? list['scope'] + ' ' + name : '/'.join(list['scope'], name, list['module'])
    if key not in modules
      symbols += 'kr_no_kernels'
      continue
    endif
    module = modules[key]
    symbols += module['symbol'] + '_kernels'
    declared += {'kernels-' + module['unit']: [module['kernels'], module['flags']]}
    needed += module['base'] + [module['unit'], 'kernels-' + module['unit']]
  endforeach
  row = 'KR_KERNELS("@0@", "@1@", "@2@", @3@, @4@, @5@)'.format(
    list['scope'],
    list['backend'],
    list['owner'] == 'multiplier' ? list['module'] : '',
    backends[list['backend']]['features'],
    symbols[0],
    symbols[1],
  )
  part = 'kernels/' + list['id']
  kernel_rows += {part: kernel_rows.get(part, '') + row}
  parts += {part: parts.get(part, []) + needed}
endforeach
foreach name, unit : declared
  kernel_units += [[name] + unit]
endforeach
