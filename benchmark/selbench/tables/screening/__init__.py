"""What would flatter a score: IDs, rows that belong together, features that are the answer."""

from selbench.tables.screening.ids import looks_like_id, numeric_ids, text_fault

__all__ = ["looks_like_id", "numeric_ids", "text_fault"]
