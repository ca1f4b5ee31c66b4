"""How a later surface breaks a program that was written against an earlier one. Additions break nothing."""

import operator

_ABSENT = object()
_TIGHTER = dict.fromkeys(("maxLength", "maxItems", "maxProperties", "maximum", "exclusiveMaximum"), operator.lt)
_TIGHTER |= dict.fromkeys(("minLength", "minItems", "minProperties", "minimum", "exclusiveMinimum"), operator.gt)
_TIGHTER |= dict.fromkeys(("pattern", "format"), operator.ne)


def breaks(name, old, new):
    """A line for each break in the snapshot of that name."""
    return sorted(set(_Routes(old, new).breaks() if name.startswith("openapi") else _call_breaks(old, new)))


def _call_breaks(old, new):
    """For commands, settings and Python names alike: each name has inputs, and each input has facts."""
    for name, inputs in old.items():
        if name not in new:
            yield f"{name} is gone"
            continue
        for key, facts in new[name].items():
            if isinstance(facts, dict) and facts.get("required") and not inputs.get(key, {}).get("required"):
                yield f"{name}: {key} has become required"
        for key, facts in inputs.items():
            if not _kept(facts, new[name].get(key, _ABSENT)):
                yield f"{name}: {key} {'has changed' if key in new[name] else 'is gone'}"


def _kept(old, new):
    if isinstance(old, dict) and isinstance(new, dict):
        same_sort = old.get("switch") == new.get("switch") and ("choices" in old or "choices" not in new)
        return same_sort and all(_kept(old[key], new.get(key)) for key in old if key != "required")
    return set(old) <= set(new or old) if isinstance(old, list) else old == new


class _Routes:
    def __init__(self, old, new):
        self._old, self._new = old, new

    def breaks(self):
        for path, operations in self._old["paths"].items():
            for method, old in operations.items():
                route, new = f"{method.upper()} {path}", self._new["paths"].get(path, {}).get(method)
                if new is None:
                    yield f"{route} is gone"
                    continue
                if old.get("security") != new.get("security"):
                    yield f"{route} needs another role"
                yield from self._schema(_request(old), _request(new), f"{route} request", sent=True)
                yield from self._schema(_replies(old), _replies(new), f"{route} reply", sent=False)

    def _schema(self, old, new, where, sent, within=()):
        """What is `sent` to the server must still be taken. What comes from it must have no form that it had not."""
        if "$ref" in old and old["$ref"] in within:
            return
        within = (*within, old.get("$ref"))
        olds, news = _forms(self._old, old), _forms(self._new, new)
        if sent and "default" in old and old["default"] != new.get("default"):
            yield f"{where} has another default"
        for form in olds:
            alike = [one for one in news if _fits(form, one) or (not sent and _fits(one, form))]
            gone = [f"{where} can no longer be {form.get('type', 'anything')}"] if sent else []
            yield from min((list(self._form(form, one, where, sent, within)) for one in alike), key=len, default=gone)
        for form in [] if sent else news:
            if not any(_fits(form, one) for one in olds):
                yield f"{where} can now be {form.get('type', 'anything')}"

    def _form(self, old, new, where, sent, within):
        needed_before, needed = set(old.get("required", [])), set(new.get("required", []))
        for name in needed - needed_before if sent else needed_before - needed:
            yield f"{where}.{name} {'has become required' if sent else 'may now be missing'}"
        for name, schema in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                yield from self._schema(schema, new["properties"][name], f"{where}.{name}", sent, within)
            else:
                yield f"{where}.{name} is gone"
        for key in ("items", "additionalProperties"):
            if isinstance(old.get(key), dict) and isinstance(new.get(key), dict):
                yield from self._schema(old[key], new[key], f"{where}[]", sent, within)
        if (values := _values(new)) and not set(_values(old) or ([_ABSENT] if sent else [])) <= set(values):
            yield f"{where} has lost values"
        if sent:
            yield from (f"{where} has a tighter {key}" for key in _TIGHTER if _is_tighter(key, old, new))


def _is_tighter(key, old, new):
    return key in new and (key not in old or _TIGHTER[key](new[key], old[key]))


def _fits(narrow, wide):
    return wide.get("type") in (None, narrow.get("type"), "number" if narrow.get("type") == "integer" else None)


def _values(form):
    return form.get("enum") or ([form["const"]] if "const" in form else [])


def _forms(document, schema):
    if "$ref" in schema:
        return _forms(document, document["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    choices = schema.get("anyOf") or schema.get("oneOf")
    return [form for choice in choices for form in _forms(document, choice)] if choices else [schema]


def _request(operation):
    """Parameters and body as one object."""
    parts = {f"{each['in']}:{each['name']}": each for each in operation.get("parameters", [])}
    if body := operation.get("requestBody"):
        parts["body"] = body | {"schema": _contents(body)}
    properties = {name: part["schema"] for name, part in parts.items()}
    return {"properties": properties, "required": [name for name, part in parts.items() if part.get("required")]}


def _replies(operation):
    return {"properties": {status: _contents(reply) for status, reply in operation["responses"].items()}}


def _contents(message):
    return {"properties": {media: content.get("schema", {}) for media, content in message.get("content", {}).items()}}
