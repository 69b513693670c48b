export const HELP = `Cass, a coding agent for any model.

Usage
  cass [DIR]               Open the desktop app
  cass serve [DIR]         Serve the same window to a browser, and print its URL
  cass run PROMPT          Run without a window. PROMPT is text, a /command, or - for stdin
  cass --resume            List this folder's chats
  cass setup               Choose a provider and a model
  cass login | logout      Add or remove a provider's key
  cass check               Check the configuration

Options
  --cwd DIR                The project folder
  --resume ID              Go on with a chat
  --model NAME             A model, or provider:model
  --base-url URL           A Chat Completions server
  --api-key-env NAME       The variable that holds its key
  --context-window N       The model's window, in tokens
  --read-only              Read and search only (the default for run)
  --workspace-edit         Edit files in the project
  --full-access            Edit anywhere and run commands unasked
  --plan                   Plan first, and change nothing
  --sandbox                Confine commands to the project
  --allow PREFIX           Run commands that start so unasked (repeatable)
  --mcp-config FILE        MCP servers to use
  --trust                  Trust the project's hooks, servers and commands for this run
  --demo                   Try Cass on a sample project with a scripted model
  -h, --help               Show this text
  -v, --version            Show the version

Options for run
  --yes                    Approve whatever would ask
  --image PATH             Attach an image (repeatable)
  --json                   Print one JSON record a line

Options for serve
  --port N                 The port on 127.0.0.1 (default: a free one)

Exit status: 0 done, 1 failed, 2 wrong usage, 130 cancelled.`;
