// Pistache 0.0.5 has an error in a template that nothing instantiates.
// RUN: %handlers %s -isystem %sdk3/include -fdelayed-template-parsing
#include "connect.h"
#include <Poco/Net/AbstractHTTPRequestHandler.h>
#include <Poco/Net/HTTPRequestHandlerFactory.h>
#include <Poco/Net/TCPServerConnectionFactory.h>
#include <httplib.h>
#include <pistache/description.h>
#include <pistache/endpoint.h>
#include <pistache/router.h>
// Last, since it defines a macro named U.
#include <cpprest/http_listener.h>

namespace with_httplib {
using Request = httplib::Request const&;
using Response = httplib::Response&;

void Named(Request, Response) { CONNECT(); }  // repeated

void Register(httplib::Server& server) {
  server.Get("/", Named);
  server.Post("/", [](Request, Response) { CONNECT(); });  // repeated
  server.set_post_routing_handler([](Request, Response) { CONNECT(); });  // repeated
  server.set_logger([](Request, httplib::Response const&) { CONNECT(); });  // repeated
  server.set_socket_options([](socket_t) { CONNECT(); });
}
}  // namespace with_httplib

namespace with_pistache {
namespace Http = Pistache::Http;
namespace Rest = Pistache::Rest;

struct Plain : Http::Handler {
  HTTP_PROTOTYPE(Plain)
  void onRequest(Http::Request const&, Http::ResponseWriter) override { CONNECT(); }  // repeated
};

void Named(Rest::Request const&, Http::ResponseWriter) { CONNECT(); }  // repeated

struct Api {
  void Bound(Rest::Request const&, Http::ResponseWriter) { CONNECT(); }  // repeated
  void Described(Rest::Request const&, Http::ResponseWriter) { CONNECT(); }  // repeated
  bool Admit(Http::Request&, Http::ResponseWriter&) { return CONNECT(), true; }  // repeated
  void Unbound(Rest::Request const&, Http::ResponseWriter) { CONNECT(); }

  void Register(Rest::Router& router, Rest::Description& description) {
    Rest::Routes::Get(router, "/", Rest::Routes::bind(&Api::Bound, this));
    Rest::Routes::Put(router, "/", Rest::Routes::bind(&Named));
    description.route(description.get("/")).bind(&Api::Described, this);
    router.addMiddleware(Rest::Routes::middleware(&Api::Admit, this));
    router.post("/", [](Rest::Request const&, Http::ResponseWriter) {
      CONNECT();  // repeated
      return Rest::Route::Result::Ok;
    });
  }
};
}  // namespace with_pistache

namespace with_poco {
using namespace Poco::Net;

struct Page : HTTPRequestHandler {
  Page() { CONNECT(); }  // repeated
  void handleRequest(HTTPServerRequest&, HTTPServerResponse&) override { CONNECT(); }  // repeated
};

struct Form : AbstractHTTPRequestHandler {
  void run() override { CONNECT(); }  // repeated
};

struct Pages : HTTPRequestHandlerFactory {
  Pages() { CONNECT(); }
  HTTPRequestHandler* createRequestHandler(HTTPServerRequest const&) override { return new Page; }
};

struct Conversation : TCPServerConnection {
  using TCPServerConnection::TCPServerConnection;
  void run() override { CONNECT(); }  // repeated
};

struct Background : Poco::Runnable {
  void run() override { CONNECT(); }
};
}  // namespace with_poco

namespace with_cpprestsdk {
using namespace web::http;

struct Api {
  void Bound(http_request) { CONNECT(); }  // repeated

  void Register(experimental::listener::http_listener& listener) {
    listener.support(methods::GET, std::bind(&Api::Bound, this, std::placeholders::_1));
    listener.support([](http_request) { CONNECT(); });  // repeated
    listener.open().then([] { CONNECT(); });
  }
};
}  // namespace with_cpprestsdk
