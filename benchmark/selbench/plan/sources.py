"""Getting a data set from its source."""

from selbench.api.dataset import Dataset
from selbench.api.errors import Unavailable, Unfit, UserError
from selbench.plan.experiment import Choice


def load_dataset(choice: Choice) -> Dataset:
    """Load it. Only data that is not on this machine may be skipped; any other fault stops."""
    try:
        dataset = choice.component.load()
    except Unavailable:
        raise
    except (Unfit, OSError) as error:
        raise UserError(str(error)) from error
    if not isinstance(dataset, Dataset):
        raise UserError(f"load() of dataset={choice.name} must return Dataset.from_labels(...)")
    return dataset
