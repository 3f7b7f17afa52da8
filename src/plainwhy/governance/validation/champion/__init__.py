"""Compare the validated model, the challenger, with the champion that it would replace."""
