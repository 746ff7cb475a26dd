"""What the whole library holds on one architecture, under Meson's options."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from . import ring as rings
from . import tuning
from .library import KECCAK as KECCAK
from .library import ROOT, Backend, Cpu, CpuKind, Ring, Set, Strategy, load
from .tuning import DEFAULTS, LANES, PREFERRED, YES, Key

_BATCHED_KARATSUBA = re.compile(r"(K2\.S8|K2\.K2\.S4|K2\.K2\.K2\.S2)$")


@dataclass(frozen=True)
class Implementation:
    set: Set
    backend: Backend
    strategy: Strategy
    recipe: str = ""
    """What it follows: the recipe in its id, or else that of the tuning."""
    lanes: str = ""
    """Keccak's, if its hash and back end leave a choice."""
    names_lanes: bool = False
    """Whether it is a rival that differs from another implementation only in those."""

    @property
    def multiplier(self) -> str:
        return self.strategy.multiplier + f"@{self.lanes}" * self.names_lanes

    @property
    def id(self) -> str:
        return f"{self.set.name}/{self.backend.name}/{self.multiplier}"

    @property
    def plan(self) -> str:
        """Names the generated code of its multiplier, which sets of one ring share."""
        ring, recipe = self.set.ring.token, self.recipe.replace(".", "_")
        return f"{ring}_{self.strategy.name}_{recipe}" if recipe else ring

    @property
    def symbol(self) -> str:
        """The name in C of its multiplier's table."""
        ring, lender = self.set.ring.token, self.backend.borrows or self.backend.name
        words = (self.plan, lender) if self.recipe else (ring, lender, self.strategy.name)
        return "_".join(("kr", *words)).replace("-", "_")

    def is_general(self, options: Mapping[str, str]) -> bool:
        return self.strategy.following(self.recipe).is_general(self.set.ring, self.backend, options)

    def method(self, options: Mapping[str, str]) -> str:
        return self.strategy.following(self.recipe).method(self.set.ring, self.backend, options)


@dataclass(frozen=True)
class KernelList:
    """One module's kernels in one back end."""

    scope: str
    """The set that lists them, or "keccak"."""
    backend: Backend
    owner: str
    """The kind of module: "hash", "scheme" or "multiplier"."""
    module: str
    """The name of that hash, set or strategy."""
    names: Sequence[str]

    @property
    def id(self) -> str:
        multiplier = f"/{self.module}" if self.owner == "multiplier" else ""
        return f"{self.scope}/{self.backend.name}{multiplier}"


class Contents:
    def __init__(self, architecture: str, options: Mapping[str, str]) -> None:
        """`options` are Meson's, as they are written after -D."""
        self.architecture, self.options = architecture, options
        scopes = [word.partition("=")[0] for word in self._words]
        names = dict.fromkeys([*scopes, *(key.subject for key in self.users_tuning)])
        self.library = load().with_rings(map(rings.named, filter(rings.names_a_ring, names)))
        self.backends = [
            each
            for each in self.library.backends.values()
            if each.architecture in (architecture, None) and self._wanted("backends", each.name)
        ]
        self.sets = [
            s for s in self.library.sets.values() if not s.is_kem or self._wanted("sets", s.name)
        ]
        self.strategies = [
            s for s in self.library.strategies.values() if self._wanted("multipliers", s.name)
        ]

    def _wanted(self, option: str, name: str) -> bool:
        """Meson takes both a,b and ['a', 'b']."""
        names = re.findall(r"[\w-]+", self.options.get(option, ""))
        return not names or name in names

    def _on_simde(self, backend: Backend) -> bool:
        return backend.name == "avx512" and self.options.get("simde", "").lower() == "true"

    def needs(self, backend: Backend) -> Sequence[str]:
        return (self.library.backends["avx2"] if self._on_simde(backend) else backend).needs

    @property
    def challengers(self) -> list[Backend]:
        """The back ends that may beat their `rival`, or may not: it depends on the CPU."""
        return [each for each in self.backends if each.rival and not self._on_simde(each)]

    def preferred_on(self, challenger: Backend, name: str) -> Sequence[CpuKind]:
        """Where it is the named set's default. A user's tuning overrules our measurements."""
        if said := self.users_tuning.get(Key(PREFERRED, challenger.name, name)):
            return [CpuKind("", 0, "the tuning")] * (said == YES)
        if rings.names_a_ring(name):  # Nobody has measured it.
            return []
        return [kind for kind in challenger.faster_on if name not in kind.but]

    def is_preferred(self, backend: Backend, name: str, cpu: Cpu) -> bool:
        kinds = self.preferred_on(backend, name) if backend in self.challengers else ()
        return any(kind.holds(cpu) for kind in kinds)

    def shake_of(self, backend: Backend) -> Backend | None:
        """Whose Keccak expands a back end's coins: its own, or that of the next simpler one."""
        simpler = self.backends[self.backends.index(backend) :]
        return next((each for each in simpler if KECCAK in each.hashes), None)

    def _pairs(self) -> Iterator[tuple[Set, Backend]]:
        for each in self.sets:
            for backend in self.backends:
                offered = backend.isa in each.family.isas and each.hash in backend.hashes
                if offered and backend.name not in each.family.without:
                    yield each, backend

    @cached_property
    def implementations(self) -> list[Implementation]:
        """Within a set, back ends are in the manifest's order, and each one's default multiplier
        comes first."""
        found = []
        for each, backend, wished in self._wishes:
            likeliest = self.library.likeliest["power_of_two" if each.ring.log_q else "odd"]
            default = self.choices.get(Key(DEFAULTS, backend.name, each.name), likeliest)
            entries = [e for e in wished if e.id not in self.refused_recipes]
            found += sorted(entries, key=lambda entry: entry.multiplier != default)
        return found

    @cached_property
    def _words(self) -> list[str]:
        return re.findall(r"[\w.:=@+^-]+", self.options.get("recipes", ""))

    @cached_property
    def users_tuning(self) -> tuning.Tuning:
        """That of the option `tuning`, and over it the choices in `recipes`, as --tuning comes."""
        file = self.options.get("tuning")
        return (tuning.read(ROOT / file) if file else {}) | tuning.from_words(self._words)

    @cached_property
    def choices(self) -> Mapping[Key, str]:
        return {**tuning.ours(), **self.users_tuning}

    def usual_lanes(self, backend: Backend) -> str:
        """Those that most sets have. They serve the others, the coins and the kernels."""
        chosen = (lanes for key, lanes in self.choices.items() if key[:2] == (LANES, backend.name))
        return max(backend.lanes, key=Counter(chosen).__getitem__, default="")

    def recipe_of(self, strategy: Strategy, ring: Ring, backend: Backend) -> str:
        """What a bare strategy follows. If it needs a recipe that no tuning gives, the estimate
        chooses."""
        key = Key(strategy.name, backend.name, ring.name)
        recipe = self.choices.get(key, "")
        if not recipe and strategy.recipes and strategy.refusal(ring, backend, self.options):
            recipe = next(strategy.proposals(ring, backend, self.options), "")
        plain = strategy.name == "toom" and self.options.get("toom_base") == "schoolbook"
        if plain and key not in self.users_tuning:
            return _BATCHED_KARATSUBA.sub("S16", recipe)
        return recipe

    def unmet_choices(self) -> Iterator[str]:
        """Why any of `users_tuning` cannot be had, for a set and back end in this build."""
        held = {entry.id for entry in self.implementations}
        for each, backend in self._pairs():
            default = self.users_tuning.get(Key(DEFAULTS, backend.name, each.name))
            bare = [s.name for s in self.strategies if self._is_tuned(s, each.ring, backend)]
            for multiplier in filter(None, [default, *bare]):
                if (name := f"{each.name}/{backend.name}/{multiplier}") not in held:
                    reason = self.refused_recipes.get(name, "there is no such implementation")
                    yield f"{name}: {reason}"

    def _is_tuned(self, strategy: Strategy, ring: Ring, backend: Backend) -> bool:
        return Key(strategy.name, backend.name, ring.name) in self.users_tuning

    def _wished(self, each: Set, backend: Backend) -> Iterator[Implementation]:
        """Each strategy, and what else is asked of the set, whether or not it can be had."""
        serving = {s.name: s for s in self.strategies if s.serves(each.ring, backend)}
        asked = (word.partition("=") for word in self._words)
        wanted = [*serving, *(multiplier for scope, _, multiplier in asked if each.is_in(scope))]
        wanted.append(self.choices.get(Key(DEFAULTS, backend.name, each.name), ""))
        choices = backend.lanes if each.hash == KECCAK and each.is_kem else ()
        tuned = self.choices.get(Key(LANES, backend.name, each.name))
        lanes = (tuned or self.usual_lanes(backend)) if choices else ""
        for word in dict.fromkeys(wanted):
            multiplier, _, rival = word.partition("@")
            name, _, recipe = multiplier.partition(":")
            if (strategy := serving.get(name)) and (strategy.recipes or not recipe):
                followed = recipe or self.recipe_of(strategy, each.ring, backend)
                entry = Implementation(each, backend, strategy.following(recipe), followed, lanes)
                if not rival:
                    yield entry
                elif rival in choices:
                    yield replace(entry, lanes=rival, names_lanes=True)

    @cached_property
    def _wishes(self) -> list[tuple[Set, Backend, list[Implementation]]]:
        return [(each, backend, [*self._wished(each, backend)]) for each, backend in self._pairs()]

    @cached_property
    def refused_recipes(self) -> dict[str, str]:
        """By id, why a back end cannot follow a user's recipe, or serve a user's ring."""
        reasons = {}
        for each, backend, wished in self._wishes:
            for entry in wished:
                tuned = self._is_tuned(entry.strategy, each.ring, backend)
                if entry.strategy.recipe or tuned or not each.is_kem:
                    following = entry.strategy.following(entry.recipe)
                    reasons[entry.id] = following.refusal(each.ring, backend, self.options)
        return {name: reason for name, reason in reasons.items() if reason}

    @cached_property
    def kernel_lists(self) -> list[KernelList]:
        """Where sets share kernels, as ML-KEM does Kyber's, only the first of them lists those."""
        found: dict[object, KernelList] = {}
        hashes = self.library.hash_kernels
        for backend in self.backends:
            if KECCAK in backend.hashes:
                found[backend.name] = KernelList(KECCAK, backend, "hash", KECCAK, hashes[KECCAK])
        for each, backend in self._pairs():
            shape = (each.family.name, each.ring.name, each.rank, each.hash, each.bytes.ct)
            modules: list[tuple[object, str, str, Sequence[str] | None]] = [
                (each.hash, "hash", each.hash, None if each.hash == KECCAK else hashes[each.hash]),
                (shape, "scheme", each.name, each.family.kernels),
                *(
                    ((each.ring.name, s.name), "multiplier", s.name, each.ring.pick(s.kernels))
                    for s in self.strategies
                    if s.serves(each.ring, backend)
                ),
            ]
            for shared, owner, module, names in modules:
                if names:
                    listed = KernelList(each.name, backend, owner, module, names)
                    found.setdefault((backend.name, shared), listed)
        return list(found.values())

    def absences(self) -> Iterator[tuple[Set, Strategy, str]]:
        for each in self.sets:
            for strategy in self.strategies:
                ids = (f"{each.name}/{backend.name}/{strategy.name}" for backend in self.backends)
                refusals = () if each.is_kem else map(self.refused_recipes.get, ids)
                if reason := each.ring.pick(strategy.absent) or next(filter(None, refusals), ""):
                    yield each, strategy, reason
