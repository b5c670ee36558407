from .joining import Joined as Joined
from .joining import join_files as join_files
from .joining import named as named
from .labelling import by_state as by_state
from .labelling import described as described
from .labelling import label_with_model as label_with_model
from .labelling import label_with_rules as label_with_rules
from .labelling import prediction_json as prediction_json
