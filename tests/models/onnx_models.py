"""Convert scikit-learn models to ONNX, and run them as a user would."""

import numpy as np
import onnxruntime
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import FloatTensorType, Int64TensorType, StringTensorType

TENSOR_TYPES = {"f": FloatTensorType, "i": Int64TensorType, "O": StringTensorType}
DTYPES = {"tensor(float)": np.float32, "tensor(int64)": np.int64, "tensor(string)": object}


def convert_to_onnx(model, frame, **options):
    """Convert `model` with one input per column of `frame`."""
    inputs = [(name, TENSOR_TYPES[dtype.kind]([None, 1])) for name, dtype in frame.dtypes.items()]
    return convert_sklearn(model, initial_types=inputs, **options)


def predict_onnx(model, frame):
    session = onnxruntime.InferenceSession(model.SerializeToString())
    inputs = {item.name: frame[[item.name]].to_numpy(dtype=DTYPES[item.type]) for item in session.get_inputs()}
    return np.array([[row[label] for label in sorted(row)] for row in session.run(None, inputs)[1]])
