"""What each system says: inheritance from its parent, then the budget, then the user's word."""

from mtadapt.errors import UserError, unknown
from mtadapt.plan.layers import USER, Layers
from mtadapt.plan.schema import systems as schema
from mtadapt.plan.schema.base import overlay, parse
from mtadapt.store.files import Json

_NOT_INHERITED = ("like", "adapt", "weights", "checkpoint", "trusted")


class Recipes:
    """Keys come in pairs here: what the studies say, then what the user says."""

    def __init__(self, layers: Layers) -> None:
        self._layers = layers
        self._added: dict[str, Json] = {}
        self.owners: dict[str, str] = {}
        for owner, layer in layers.by_owner():
            for name in layer.systems:
                self.owners.setdefault(name, owner)

    def require(self, name: str, where: str) -> None:
        if name not in self.owners:
            raise UserError(f"{where}: {unknown('system', name, self.owners)}")

    def add(self, name: str, keys: Json, where: str) -> None:
        """For the systems that seeds and sweeps stand for."""
        if name in self.owners and self._added.get(name) != keys:
            raise UserError(f"{where} makes a system '{name}', but that name is taken. Rename one.")
        self._added[name], self.owners[name] = keys, USER

    def own_keys(self, name: str) -> Json:
        """What the layers say of this system itself, before any inheritance."""
        return overlay(*self.stated(name))

    def stated(self, name: str) -> tuple[Json, Json]:
        stated = {
            owner: layer.systems[name].stated()
            for owner, layer in self._layers.by_owner()
            if name in layer.systems
        }
        users = stated.pop(USER, self._added.get(name, {}))
        if "seed" in users.get("training", {}):
            if users.get("seeds"):
                raise UserError(f"systems.{name}: give either `seeds` or `training.seed`.")
            users = {**users, "seeds": []}
        return overlay(*stated.values()), users

    def copied(self, name: str) -> tuple[Json, Json]:
        """As `stated`, laid over the system that it is `like`."""
        if like := self.own_keys(name).get("like"):
            self.require(like, f"systems.{name}.like")
            return _laid_over(self.copied(like), self.stated(name))
        return self.stated(name)

    def owner(self, name: str) -> str:
        """A copy is cleaned and trained as its original is, and so can share its model."""
        like = self.own_keys(name).get("like")
        return self.owner(like) if like else self.owners[name]

    def complete(self, name: str) -> schema.System:
        studys, users = self._inherited(name)
        fine_tunes = bool(overlay(studys, users).get("from"))
        general = []
        budget = self._layers.budget
        for_study = budget.study_training.get(self._first_owner(name), schema.Training()).stated()
        for layer, more in ((budget, for_study), (self._layers.user, {})):
            training = overlay(
                layer.training.stated(), more, layer.fine_tuning.stated() if fine_tunes else {}
            )
            general.append({"training": training, "decode": layer.decode.stated()})
        keys = overlay(studys, *general, users)
        if seeds := keys.get("seeds"):
            keys = overlay(keys, {"training": {"seed": seeds[0]}})
        return parse(schema.System, keys, f"systems.{name}")

    def _first_owner(self, name: str) -> str:
        """That of the system's first ancestor."""
        parent = overlay(*self.copied(name)).get("from")
        return self._first_owner(parent) if parent else self.owner(name)

    def _inherited(self, name: str) -> tuple[Json, Json]:
        """As `copied`, with what the ancestors pass down."""
        studys, users = self.copied(name)
        if parent := overlay(studys, users).get("from"):
            self.require(parent, f"systems.{name}.from")
            parents_studys, parents_users = (
                {key: value for key, value in keys.items() if key not in _NOT_INHERITED}
                for keys in self._inherited(parent)
            )
            return _laid_over((parents_studys, parents_users), (studys, users))
        study = self._layers.studies.get(self.owner(name))
        common = (
            {"training": study.training.stated(), "decode": study.decode.stated()} if study else {}
        )
        return overlay(common, studys), users


def _laid_over(base: tuple[Json, Json], own: tuple[Json, Json]) -> tuple[Json, Json]:
    # The user's change to the base must not override what a study gives this system itself.
    return overlay(base[0], own[0]), overlay(_without(base[1], own[0]), own[1])


def _without(settings: Json, overridden: Json) -> Json:
    return {
        key: _without(value, overridden[key]) if key in overridden else value
        for key, value in settings.items()
        if key not in overridden or (isinstance(value, dict) and isinstance(overridden[key], dict))
    }
