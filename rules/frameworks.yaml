# Where requests enter a program, and where a program waits for them.

names:
  # Methods that run once for a test, by the class that they derive from.
  run_once:
    - "testing::{Test,Environment}::{TestBody,SetUp*,TearDown*,(constructor),(destructor)}"
  placeholders: ["boost::arg"]

handlers:
  # gRPC, synchronous and callback.
  - overrides: "grpc::Service::*"
    taking: "grpc::{,Callback}ServerContext"
  - overrides: "grpc::Server{Unary,Read,Write,Bidi}Reactor::On*"
  # Boost.Asio and Beast. The rules under `functions` describe the rest.
  - callback_of: "{,boost::}asio::basic_socket_acceptor::async_accept"
  # cpp-httplib.
  - callback_of:
      - "httplib::Server::{Get,Post,Put,Patch,Delete,Options}"
      - "httplib::Server::set_{*_handler,logger}"
  # Drogon.
  - callback_of:
      - "drogon::HttpAppFramework::{registerHandler,registerHandlerViaRegex,setDefaultHandler}"
      - "drogon::HttpAppFramework::register{Sync,Pre*,Post*}Advice"
      - "drogon::HttpController::{registerMethod,registerMethodViaRegex}"
    overrides:
      - "drogon::HttpSimpleControllerBase::asyncHandleHttpRequest"
      - "drogon::{HttpFilterBase,HttpCoroFilter}::doFilter"
      - "drogon::{HttpMiddlewareBase,HttpCoroMiddleware}::invoke"
      - "drogon::WebSocketControllerBase::handle{NewMessage,NewConnection,ConnectionClosed}"
  # Crow. A middleware has no base class.
  - callback_of:
      - "crow::{TaggedRule,DynamicRule,CatchallRule}::operator()"
      - "crow::WebSocketRule::on{accept,open,message,close,error}"
  - function: "*::{before,after}_handle"
    taking: crow::request
  # Pistache.
  - overrides: "Pistache::Http::Handler::onRequest"
    callback_of:
      - "Pistache::Rest::Routes::{bind,middleware,Get,Post,Put,Patch,Delete,Options,Head,NotFound}"
      - "Pistache::Rest::Router::{get,post,put,patch,del,options,head}"
      - "Pistache::Rest::Router::add{Route,Middleware,CustomHandler,NotFoundHandler}"
      - "Pistache::Rest::Schema::PathBuilder::bind"
  # Poco.
  - overrides:
      - "Poco::Net::HTTPRequestHandler::handleRequest"
      - "Poco::Net::HTTPRequestHandlerFactory::createRequestHandler"
      - "Poco::Net::AbstractHTTPRequestHandler::{run,authenticate}"
      - "Poco::Net::TCPServerConnection::run"
      - "Poco::Net::TCPServerConnectionFactory::createConnection"
  # cpprestsdk.
  - callback_of: "web::http::experimental::listener::http_listener::support"
  # oat++. Its macros declare the proxy methods, which call the user's.
  - overrides:
      - "oatpp::web::server::HttpRequestHandler::{handle,handleAsync}"
      - "oatpp::web::server::interceptor::{Request,Response}Interceptor::intercept"
      - "oatpp::web::server::api::ApiController::HandlerCoroutine::act"
    function: "*::Z__PROXY_{,INTERCEPTOR_}METHOD_*"
    callback_of: "oatpp::web::server::api::ApiController::HandlerCoroutine::yieldTo"
  # brpc, and any other server of protobuf's generic services.
  - overrides: "google::protobuf::Service::*"
    taking: google::protobuf::RpcController
  - overrides:
      - "brpc::NsheadService::ProcessNsheadRequest"
      - "brpc::ThriftService::ProcessThriftFramedRequest"
      - "brpc::BaiduMasterService::ProcessRpcRequest"
  # Thrift. The interface of service Foo is FooIf, and has no base class.
  - overrides: ["*If::*", "*IfFactory::getHandler"]
    requires: apache::thrift::TProcessor
  # Proxygen.
  - overrides:
      - "proxygen::RequestHandler::{onRequest,onBody,onUpgrade,onEOM,onError,requestComplete}"
      - "proxygen::RequestHandlerFactory::onRequest"
      - "proxygen::coro::HTTPHandler::handleRequest"
  # The Functions Framework.
  - callback_of: "google::cloud::functions::{MakeFunction,Run}"
  - function: "*"
    taking: "google::cloud::functions::{HttpRequest,CloudEvent}"
  # Pub/Sub.
  - callback_of: "google::cloud::pubsub::Subscriber::Subscribe"

functions:
  - in:
      - httplib::Server
      - drogon::HttpAppFramework
      - crow::Crow
      - Pistache::Http::Endpoint
      - Poco::Util::ServerApplication
      - oatpp::network::Server
      - brpc::Server
      - "apache::thrift::server::*"
      - proxygen::HTTPServer
      - "{,boost::}asio::io_context"
    name: [listen, listen_after_bind, run, serve, waitForTerminationRequest, RunUntilAskedToQuit, Join, start]
    do: listen
  - in: ["Pistache::Http", "google::cloud::functions"]
    name: [listenAndServe, Run]
    do: [listen, escape args0]

  # gRPC's completion-queue servers. Code that replies is handling a request.
  - in: "grpc::ServerAsync{ResponseWriter,Reader,Writer,ReaderWriter}{,Interface}"
    name: [Finish, FinishWithError, Write, WriteAndFinish]
    do: [reads, serve _ this]

  # Boost.Asio and Beast. Only a server reads a request, which is a message
  # whose first template argument is true.
  - in: boost::beast::http
    name: [async_read, async_read_header, async_read_some]
    taking: "boost::beast::http::{message,parser,basic_parser}<1>"
    do: [reads, serve callables]
  # A completion handler runs once for each operation that is started.
  - in: ["{,boost::}asio", "{,boost::}asio::*", "boost::beast::*"]
    name: [post, dispatch, defer, spawn, co_spawn, "async_*"]
    do: [reads, spawn callables]
  - in: "{,boost::}asio"
    name: [bind_executor, bind_allocator, bind_cancellation_slot]
    do: is arg1
  - in: "{,boost::}asio::io_context::strand"
    name: wrap
    do: is arg0
  - in: [boost, "boost::beast"]
    name: [bind, bind_handler, bind_front_handler]
    do: capture result args0
