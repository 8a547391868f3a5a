"""Lock packages/ again after a change to an entry file or a component.yaml."""

from mechsight.registry import read_components, source_registry, write_locked

if __name__ == "__main__":
    write_locked(read_components(source_registry()), source_registry())
