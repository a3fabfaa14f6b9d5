"""This mypy plugin checks the arguments of `Value.but` against the fields of the value that it is called on."""

from collections.abc import Callable

from mypy.nodes import ARG_NAMED_OPT, Var
from mypy.plugin import MethodSigContext, Plugin
from mypy.types import FunctionLike, Instance

_VALUE = "muniment.models.value.Value"


class ButPlugin(Plugin):
    def get_method_signature_hook(self, fullname: str) -> Callable[[MethodSigContext], FunctionLike] | None:
        return _signature if fullname.endswith(".but") else None


def _signature(context: MethodSigContext) -> FunctionLike:
    """Give the method one optional keyword for each field. A call that unpacks a mapping is checked when it runs."""
    value = context.type
    if not isinstance(value, Instance) or not value.type.has_base(_VALUE) or None in context.context.arg_names:
        return context.default_signature
    fields = {
        name: symbol.node.type
        for base in reversed(value.type.mro)
        if base.has_base(_VALUE)
        for name, symbol in base.names.items()
        if isinstance(symbol.node, Var) and symbol.node.type and not symbol.node.is_classvar
    }
    return context.default_signature.copy_modified(
        arg_names=list(fields), arg_types=list(fields.values()), arg_kinds=[ARG_NAMED_OPT] * len(fields)
    )


def plugin(version: str) -> type[Plugin]:
    return ButPlugin
