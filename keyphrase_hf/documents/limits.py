"""How much input is too much. docs/files.md lists these."""

MAX_DOCUMENT = 1_000_000  # characters of title and abstract
MAX_RECORD = 20_000_000  # characters of one line or record; author lists reach several million
MAX_DEPTH = 100  # levels of JSON or XML
MAX_GZIP_RATIO = 500  # once past 5 MB; real exports shrink 3 to 20 times
MAX_JSON = 200_000_000  # characters of a JSON file that is not JSON Lines
MAX_JSON_CONTAINERS = 15_000_000  # lists and objects in such a file
MAX_BIBTEX_STRINGS = 100_000  # characters that @string abbreviations give one entry
MAX_SUBTITLES = 10_000_000  # characters; rolling captions have ten for each that is said
MAX_WORKBOOK = 2_000_000_000  # bytes of an unpacked xlsx file
MAX_SHEET_ROWS = 1_048_576  # Excel's own
MAX_CELLS = 100_000_000  # in a workbook, empty ones included
MAX_BINARY = 500_000_000  # bytes of a PDF, docx or xls file, or of a workbook's text
MAX_MARKUP = 20_000_000  # characters of a web page, or of a LaTeX paper with its other files
MAX_TAGS = 500_000  # in a web page; a Word file may have three times as many
MAX_WORD_XML = 100_000_000  # bytes
MAX_FRONT_MATTER = 100_000  # characters of YAML in a Markdown file
MAX_MARKDOWN_MARKS = 100_000  # brackets, stars, underscores and backticks
MAX_LATEX_STEPS = 2_000_000  # words, spaces and commands, with macros expanded
MAX_LATEX_FILES = 500
MAX_PAGES = 2_000
MAX_PDF_SECONDS = 60
MAX_PDF_MEMORY = 1_000_000_000  # bytes


def check_record_size(characters: int) -> None:
    if characters > MAX_RECORD:
        raise ValueError(f"a line or record is over the limit of {MAX_RECORD:,} characters")
