"""What requests are made of, with its limits."""

from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, WithJsonSchema, model_validator
from starlette.exceptions import HTTPException

from keyphrase_hf.documents.limits import MAX_DOCUMENT
from keyphrase_hf.schema.document import Source, join_source
from keyphrase_hf.schema.sources import as_source

from .limits import MAX_FIELDS, MAX_NAME


def _document(given: Any) -> Source:
    if isinstance(given, dict):
        check_fields(given)
    try:
        source = as_source(given)
    except TypeError as error:
        raise ValueError(str(error)) from None
    size = len(join_source(source)[0]) - isinstance(given, dict)  # less the line break
    if size > MAX_DOCUMENT:
        raise HTTPException(
            413, f"A document has {size:,} characters; the limit is {MAX_DOCUMENT:,}."
        )
    return source


def check_fields(given: dict[str, Any]) -> None:
    if len(given) > MAX_FIELDS or any(len(name) > MAX_NAME for name in given):
        raise HTTPException(
            413, f"An object may have {MAX_FIELDS} fields, with names of {MAX_NAME:,} characters."
        )


_PART = {"type": ["string", "null"]}
_SCHEMA = {
    "anyOf": [
        {"type": "string", "maxLength": MAX_DOCUMENT},
        {"type": "object", "properties": {"title": _PART, "abstract": _PART}},
    ]
}
Document = Annotated[Any, AfterValidator(_document), WithJsonSchema(_SCHEMA)]
Text = Annotated[str, Field(max_length=MAX_DOCUMENT)]
Name = Annotated[str, Field(max_length=MAX_NAME)]


class Body(BaseModel):
    """No value is converted: `true` is no count."""

    model_config: ClassVar[ConfigDict] = ConfigDict(strict=True, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _check_names(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise ValueError(f"Expected an object with {', '.join(cls.model_fields)}.")
        check_fields(given)
        if cls.model_config.get("extra") == "forbid" and (
            unknown := given.keys() - cls.model_fields
        ):
            known = ", ".join(cls.model_fields)
            raise ValueError(f"Unknown option {min(unknown)!r}. A request may have {known}.")
        return given
