import skops.io
from sklearn.ensemble import GradientBoostingClassifier

from plainwhy.models.content_hash import hash_object


def test_hash_depends_on_fit_but_not_on_load():
    def serialize_model(labels):
        return skops.io.dumps(GradientBoostingClassifier(n_estimators=2, random_state=0).fit([[0], [1], [2]], labels))

    def hash_loaded_model(content):
        return hash_object(skops.io.loads(content, trusted=skops.io.get_untrusted_types(data=content)))

    content = serialize_model([0, 0, 1])
    assert hash_loaded_model(content) == hash_loaded_model(content) != hash_loaded_model(serialize_model([0, 1, 1]))
