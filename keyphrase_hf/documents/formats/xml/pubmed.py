"""PubMed XML: E-utilities replies, and baseline and update files old and new."""

from typing import Any
from xml.etree.ElementTree import Element

from .elements import first_text, text_of, texts

SETS = ("PubmedArticleSet", "MedlineCitationSet", "PubmedBookArticleSet", "BookDocumentSet")
ARTICLES = ("PubmedArticle", "PubmedBookArticle", "MedlineCitation", "BookDocument")


def row(article: Element) -> dict[str, Any]:
    parts = (article.find("MedlineCitation"), article.find("BookDocument"), article)
    citation = next(part for part in parts if part is not None)

    def first(*paths: str) -> str:
        return first_text(citation, *paths)

    sections = citation.findall("Article/Abstract/AbstractText")
    sections += citation.findall("Abstract/AbstractText")
    authors = citation.findall("Article/AuthorList/Author") + citation.findall("AuthorList/Author")
    doi = "ArticleIdList/ArticleId[@IdType='doi']"
    return {
        "PMID": first("PMID"),
        "Title": first(
            "Article/ArticleTitle", "ArticleTitle", "Article/VernacularTitle", "Book/BookTitle"
        ),
        "Abstract": " ".join(filter(None, map(_section, sections))),
        # Any other owner, or none, means an indexer's terms.
        "Keywords": texts(citation, "KeywordList[@Owner='NOTNLM']/Keyword"),
        "Journal": first("Article/Journal/Title", "Book/BookTitle"),
        "Year": first("Article/Journal/JournalIssue/PubDate/*", "Book/PubDate/Year")[:4],
        "DOI": first_text(article, f"*/{doi}", doi) or first("*/ELocationID[@EIdType='doi']"),
        "Authors": [", ".join(texts(a, "LastName", "ForeName", "CollectiveName")) for a in authors],
        "Volume": first("Article/Journal/JournalIssue/Volume"),
        "Issue": first("Article/Journal/JournalIssue/Issue"),
        "Pages": first("Article/Pagination/MedlinePgn"),
    }


def _section(element: Element) -> str:
    """With its label, as PubMed shows it and as MEDLINE text has it."""
    label, text = element.get("Label"), text_of(element)
    return f"{label}: {text}" if text and label and label != "UNLABELLED" else text
