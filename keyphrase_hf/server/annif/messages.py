"""What Annif's clients send and expect."""

from typing import Annotated

from pydantic import BaseModel, Field

from keyphrase_hf.server.fields import Body, Name, Text
from keyphrase_hf.server.limits import MAX_BATCH, MAX_DOCUMENTS, MAX_LANGUAGES, MAX_PHRASES


class Choice(BaseModel, use_attribute_docstrings=True):
    limit: int = Field(10, ge=0, lt=2**31)
    """The most results a document."""
    threshold: float = Field(0, ge=0, le=1)
    """The least score."""
    language: Name = ""
    """The labels' language. If it is empty, the text's."""


class SuggestForm(Choice):
    text: Text
    metadata_title: Name = ""
    """The text's title. Other metadata is not used."""


class Metadata(Body):
    """Other metadata is not used."""

    title: Name = ""


class Titled(Body):
    text: Text
    metadata: Metadata = Metadata()


class Document(Titled):
    document_id: Name | None = None


class Batch(Body):
    documents: list[Document] = Field(max_length=MAX_BATCH, fail_fast=True)


class Subject(Body):
    uri: Name


class IndexedDocument(Titled):
    subjects: list[Subject] = Field(max_length=MAX_PHRASES, fail_fast=True)


Lesson = Annotated[list[IndexedDocument], Field(max_length=MAX_DOCUMENTS, fail_fast=True)]


class LanguageQuestion(Body):
    text: Text
    languages: list[Name] = Field(min_length=1, max_length=MAX_LANGUAGES, fail_fast=True)


class Info(BaseModel):
    title: str
    version: str


class Vocab(BaseModel):
    vocab_id: str
    languages: list[str]
    size: int
    loaded: bool = True


class Vocabs(BaseModel):
    vocabs: list[Vocab]


class Backend(BaseModel):
    backend_id: str = "keyphrase-hf"


class ProjectInfo(BaseModel):
    project_id: str
    name: str
    language: str
    backend: Backend = Backend()
    vocab: Vocab
    vocab_language: str | None
    is_trained: bool = True  # to a client, whether it can suggest
    modification_time: str | None = None
    metadata_fields: list[str] = list(Metadata.model_fields)


class Projects(BaseModel):
    projects: list[ProjectInfo]


class Suggestion(BaseModel):
    uri: str
    label: str
    notation: str | None
    score: float


class Suggestions(BaseModel):
    results: list[Suggestion]


class DocumentSuggestions(Suggestions):
    document_id: str | None


class LanguageShare(BaseModel):
    language: str | None
    score: float


class LanguageShares(BaseModel):
    results: list[LanguageShare]
