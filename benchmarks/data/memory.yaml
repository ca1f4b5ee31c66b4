# Questions about public packages, each with the files that answer it. All are model-labelled.
# The ranking was tuned on `first` and `tuning`. `test` was written before any tuning and plays no part in it.
first:
  werkzeug==3.1.3:
    paraphrase:
      where does the dev server notice that source code was edited and start itself again: werkzeug/_reloader.py
      how is a user-supplied upload name stripped of slashes and odd characters before it is written to disk: werkzeug/utils.py
      where are login credentials turned into a one-way digest for storage and later verified: werkzeug/security.py
      how does the app learn the visitor's true IP and scheme when it sits behind nginx or a load balancer: werkzeug/middleware/proxy_fix.py
      where is the interactive error page locked after too many wrong unlock codes: werkzeug/debug/__init__.py
      how can a module-level global stand in for a different object in each thread or coroutine: werkzeug/local.py
      what stops the app from reading more bytes of the body than the client declared: werkzeug/wsgi.py
      where does the "did you mean" hint come from when generating a link to an unknown view fails: werkzeug/routing/exceptions.py
    feature:
      how do I write a custom URL converter: werkzeug/routing/converters.py
      how does the test client follow redirects: werkzeug/test.py
      serve static files from a directory with a middleware: werkzeug/middleware/shared_data.py
      run the development server over HTTPS with a self-signed certificate: werkzeug/serving.py
      pick the best mimetype or language from the Accept header: werkzeug/datastructures/accept.py
      how does abort map a status code to an HTTP exception: werkzeug/exceptions.py
    symbol:
      MultiDict: werkzeug/datastructures/structures.py
      parse_options_header: werkzeug/http.py
      iri_to_uri: werkzeug/urls.py
    cross_file:
      how does a multipart upload get from the raw request stream into request.files: werkzeug/wrappers/request.py werkzeug/formparser.py werkzeug/sansio/multipart.py
      how does a path with a missing trailing slash end up as a redirect during URL matching: werkzeug/routing/matcher.py werkzeug/routing/map.py
      how does a response decide to return 304 Not Modified from the ETag and If-Modified-Since headers: werkzeug/wrappers/response.py werkzeug/sansio/http.py werkzeug/http.py
  click==8.1.8:
    paraphrase:
      where is the time left estimated while a long loop is running: click/_termui_impl.py
      how is a file written under a temporary name and only swapped into place at the end: click/_compat.py
      where are bundled single-letter flags like -abc split apart: click/parser.py
      how does it work out the per-user settings folder on macOS, Linux and Windows: click/utils.py
      what produces the suggestions when the user presses TAB: click/shell_completion.py
      where is an out-of-bounds number snapped to the nearest limit instead of being rejected: click/types.py
      how are the two columns of flags and their descriptions lined up on screen: click/formatting.py
      how can code deep in the call chain reach the active invocation's state without it being passed in: click/globals.py
    feature:
      how do I invoke a command in a test and capture its output: click/testing.py
      prompt the user for hidden input and ask again to confirm: click/termui.py
      add a --version option that reads the package version: click/decorators.py
      how are option values read from environment variables with a prefix: click/core.py
      validate that a path argument exists and is writable: click/types.py
      how do chained subcommands and result callbacks work: click/core.py
    symbol:
      make_pass_decorator: click/decorators.py
      BadParameter: click/exceptions.py
      LazyFile: click/utils.py
    cross_file:
      how does an unknown option become an error message and exit code 2: click/parser.py click/exceptions.py click/core.py
      how does echo decide whether to strip ANSI colors, and how does the context color setting affect it: click/utils.py click/_compat.py click/globals.py
      how does click.edit launch the user's editor and read back the text: click/termui.py click/_termui_impl.py
tuning:
  flask==3.0.3:
    paraphrase:
      where is per-visitor data protected against tampering before it goes to the browser: flask/sessions.py
      how do tuples, bytes and dates survive a round trip without losing their type: flask/json/tag.py
      how can I leave a one-time notice for the user that shows up on the next page: flask/helpers.py
      how does the launcher guess which object in my module is the application: flask/cli.py
      what tells me that I forgot the encoding attribute on my upload form: flask/debughelpers.py
      where are settings pulled in from a Python file, keeping only the capitalised names: flask/config.py
      how does one class answer GET and POST with separate functions: flask/views.py
      where do diagnostic messages go when nobody has set up an output for them: flask/logging.py
    feature:
      render a template from a string: flask/templating.py
      modify the session inside a test with the test client: flask/testing.py
      register a blueprint with a url prefix and nest blueprints: flask/sansio/blueprints.py
      customize how objects are serialized to JSON, such as sorting keys: flask/json/provider.py
      send a file from a directory as an attachment: flask/helpers.py
      limit the maximum content length of a request: flask/wrappers.py
    symbol:
      AppContext: flask/ctx.py
      stream_with_context: flask/helpers.py
      find_package: flask/sansio/scaffold.py
    cross_file:
      how does an exception raised in a view reach the registered error handler: flask/app.py flask/sansio/app.py
      how is the session opened when a request starts and saved when it ends: flask/ctx.py flask/sessions.py flask/app.py
      how does current_app know which application is active: flask/globals.py flask/ctx.py
  urllib3==2.2.3:
    paraphrase:
      how long does it pause between attempts, and does the pause grow each time: urllib3/util/retry.py
      where is a gzipped payload unpacked as it arrives: urllib3/response.py
      how are the oldest entries thrown out once too many hosts are remembered: urllib3/_collections.py
      how is a star in a certificate's name compared with the site that we asked for: urllib3/util/ssl_match_hostname.py
      where are dot and dot-dot pieces of an address collapsed: urllib3/util/url.py
      how is an encrypted channel run inside another encrypted channel: urllib3/util/ssltransport.py
      what happens when every socket is already lent out and another caller wants one: urllib3/connectionpool.py
      how is an upload wound back to its start so that it can be sent again: urllib3/util/request.py
    feature:
      set separate connect and read timeouts: urllib3/util/timeout.py
      use a SOCKS5 proxy with username and password: urllib3/contrib/socks.py
      encode fields as multipart form data with a boundary: urllib3/filepost.py
      pin a certificate by its fingerprint: urllib3/util/ssl_.py
      build basic auth and user agent headers: urllib3/util/request.py
      wait until a socket is readable using poll or select: urllib3/util/wait.py
    symbol:
      HTTPHeaderDict: urllib3/_collections.py
      create_urllib3_context: urllib3/util/ssl_.py
      MaxRetryError: urllib3/exceptions.py
    cross_file:
      how are sensitive headers removed when a redirect goes to another host: urllib3/poolmanager.py urllib3/util/retry.py
      how is a CONNECT tunnel set up for an HTTPS request through a proxy: urllib3/connectionpool.py urllib3/connection.py urllib3/util/proxy.py
      how does request() turn file fields into a multipart body with content-disposition headers: urllib3/_request_methods.py urllib3/filepost.py urllib3/fields.py
  jinja2==3.1.6:
    paraphrase:
      what keeps an untrusted author from reaching private members of Python objects: jinja2/sandbox.py
      where is compiled output kept on disk so that the next start is quicker: jinja2/bccache.py
      how do error reports point at the line of my page instead of the generated code: jinja2/debug.py
      where is raw source chopped into pieces and blank space around tags trimmed: jinja2/lexer.py
      what stops a name with two dots from climbing out of the search folder: jinja2/loaders.py
      how can rendering give back a real list or number rather than text: jinja2/nativetypes.py
      where are expressions with known values worked out ahead of time: jinja2/optimizer.py
      how does the body of a for know whether it is on its last pass: jinja2/runtime.py
    feature:
      mark strings for translation with gettext and pluralize: jinja2/ext.py
      find the undeclared variables that a template uses: jinja2/meta.py
      format a file size in human readable form: jinja2/filters.py
      enable autoescaping based on the file extension: jinja2/utils.py
      check whether a number is divisible by another in a test: jinja2/tests.py
      create an overlay environment that shares data with the current one: jinja2/environment.py
    symbol:
      StrictUndefined: jinja2/runtime.py
      auto_await: jinja2/async_utils.py
      LRUCache: jinja2/utils.py
    cross_file:
      how does an extends tag get from syntax to generated Python code: jinja2/parser.py jinja2/compiler.py
      how does get_template notice that the file changed and reload it: jinja2/environment.py jinja2/loaders.py
      how are variables assigned in a scope tracked and resolved in the generated code: jinja2/idtracking.py jinja2/compiler.py
test:
  rich==13.9.4:
    paraphrase:
      where is a 24-bit shade approximated for terminals that only have a few: rich/color.py rich/palette.py
      how does it know that Chinese characters take up two spaces on screen: rich/cells.py
      where is a byte count turned into something like 1.5 MB: rich/filesize.py
      how are square-bracket tags in a string turned into formatting: rich/markup.py
      how does it guess how much longer a job will take: rich/progress.py
      what keeps asking until the person types an acceptable reply: rich/prompt.py
      how is output from another program with escape sequences read back into styled text: rich/ansi.py
      where is leftover room shared out among parts in proportion to their weights: rich/_ratio.py
    feature:
      add a row and a column to a table: rich/table.py
      show local variables in a traceback: rich/traceback.py
      send log records to the console with a handler: rich/logging.py
      export the recorded console output as HTML or SVG: rich/console.py
      highlight source code with line numbers and a pygments theme: rich/syntax.py
      load a theme from a config file: rich/theme.py
    symbol:
      Segment: rich/segment.py
      pretty_repr: rich/pretty.py
      divide_line: rich/_wrap.py
    cross_file:
      how does a live display redirect stdout so that prints appear above it: rich/live.py rich/file_proxy.py
      how does a status message get its animated spinner frames: rich/status.py rich/spinner.py rich/_spinners.py
      how is styled output written on a legacy Windows console: rich/_windows_renderer.py rich/_win32_console.py rich/console.py
  httpx==0.27.2:
    paraphrase:
      how does it answer a server's challenge with a hashed password and a one-time value: httpx/_auth.py
      where are compressed replies expanded again: httpx/_decoders.py
      how can I call an async web application in the same process without opening a port: httpx/_transports/asgi.py
      where does a POST turn into a GET after the server points elsewhere: httpx/_client.py
      how are non-English domain names converted to plain ASCII: httpx/_urlparse.py
      where are the lower library's failures translated into this package's own: httpx/_transports/default.py
      how is the number of simultaneously open sockets capped: httpx/_config.py
      how do I fake the server's replies in my unit tests with a function: httpx/_transports/mock.py
    feature:
      upload files as multipart form data: httpx/_multipart.py
      raise an exception for 4xx and 5xx responses: httpx/_models.py
      read proxy settings and no_proxy from environment variables: httpx/_utils.py
      add, set or merge query parameters: httpx/_urls.py
      load client certificates and a CA bundle into the SSL context: httpx/_config.py
      download a file with a progress bar from the command line: httpx/_main.py
    symbol:
      ReadTimeout: httpx/_exceptions.py
      encode_urlencoded_data: httpx/_content.py
      WSGITransport: httpx/_transports/wsgi.py
    cross_file:
      how does the top-level get function end up sending a request: httpx/_api.py httpx/_client.py
      how does a json argument become the request body and its headers: httpx/_models.py httpx/_content.py
      how does the client run an authentication flow with several requests: httpx/_client.py httpx/_auth.py
  requests==2.32.3:
    paraphrase:
      how are header names looked up regardless of capital letters: requests/structures.py
      where is my password dropped when I am forwarded to a different site: requests/sessions.py
      how does it find saved logins in a dotfile in my home folder: requests/utils.py
      what gathers version details to paste into a bug report: requests/help.py
      how is the character set guessed when the server does not state one: requests/models.py
      where do friendly names such as not_found get their numbers: requests/status_codes.py
      what warns me at start-up that a dependency is too old or too new: requests/__init__.py
      what happens when two stored values from different domains share a name: requests/cookies.py
    feature:
      use HTTP digest authentication: requests/auth.py
      configure max retries and the connection pool size: requests/adapters.py
      iterate over a streamed response line by line: requests/models.py
      mount an adapter for a URL prefix: requests/sessions.py
      bypass the proxy for addresses in a CIDR range: requests/utils.py
      create a cookie jar from a dict: requests/cookies.py
    symbol:
      PreparedRequest: requests/models.py
      dispatch_hook: requests/hooks.py
      TooManyRedirects: requests/exceptions.py
    cross_file:
      how does requests.get end up calling urllib3: requests/api.py requests/sessions.py requests/adapters.py
      how are cookies from a response stored in the session: requests/sessions.py requests/cookies.py
      how does the verify argument select the CA bundle: requests/adapters.py requests/sessions.py
