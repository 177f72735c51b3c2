"""Run the command line. Each command loads on demand, so that help is instant."""

import sys
from collections.abc import Sequence

from facerec.cli.arguments import parse
from facerec.errors import FacerecError


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    try:
        if arguments[:1] == ["app"]:
            from facerec.cli.launch import launch

            return launch(arguments[1:])
        options = parse(arguments)
        from facerec.cli import commands

        commands.run(options)
    except FacerecError as error:
        print("facerec:", *str(error).splitlines(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # whoever read the messages has gone
        return 141
    return 0
