// Every kind of template and local class is analyzed, even if only third-party code uses it.
// RUN: %verify %s %t
#include "prelude.h"

struct RowIterator {
  bool Next();
  void Stop();
};
RowIterator Query();

struct FriendTemplate {
  template <class T> friend bool operator<(FriendTemplate const&, T const&) {
    return Query().Next();  // expect: unstopped-iterator
  }
};
template <class Tag> struct FriendOfTemplate {
  friend bool operator<(FriendOfTemplate const&, FriendOfTemplate const&) {
    return Query().Next();  // expect: unstopped-iterator
  }
};
template <class Tag> struct FriendTemplateOfTemplate {
  template <class T> friend bool operator<(FriendTemplateOfTemplate const&, T const&) {
    return Query().Next();  // expect: unstopped-iterator
  }
};
template <class Tag> struct MemberTemplateOfTemplate {
  template <class T> bool operator<(T const&) const {
    return Query().Next();  // expect: unstopped-iterator
  }
};
template <class Tag> struct OutOfLine {
  template <class T> bool operator<(T const&) const;
};
template <class Tag> template <class T> bool OutOfLine<Tag>::operator<(T const&) const {
  return Query().Next();  // expect: unstopped-iterator
}
template <class Tag> struct Outer {
  template <class T> struct Inner {
    bool operator<(Inner const&) const {
      return Query().Next();  // expect: unstopped-iterator
    }
  };
  struct Nested {
    bool operator<(Nested const&) const {
      return Query().Next();  // expect: unstopped-iterator
    }
  };
};
template <class T> struct OnlyDeclared;
template <class T> struct OnlyDeclared<T*> {
  bool operator<(OnlyDeclared const&) const {
    return Query().Next();  // expect: unstopped-iterator
  }
};
template <class T> struct Key {};
template <class T> struct std::less<Key<T>> {
  bool operator()(Key<T> const&, Key<T> const&) const {
    return Query().Next();  // expect: unstopped-iterator
  }
};
struct FullKey {};
template <> struct std::less<FullKey> {
  template <class T> bool operator()(T const&, T const&) const {
    return Query().Next();  // expect: unstopped-iterator
  }
};
template <class T> inline auto const kCompare = [](T, T) {
  return Query().Next();  // expect: unstopped-iterator
};
template <class T> struct Initialized {
  bool has_rows = Query().Next();  // expect: unstopped-iterator
};
template <class T> struct Destroyed {
  ~Destroyed() {
    Query().Next();  // expect: unstopped-iterator
  }
};
struct Converted {
  template <class T> operator T() const {
    return Query().Next();  // expect: unstopped-iterator
  }
};
template <class T> struct NeverCalled {
  void Run() { Query().Next(); }
};

template <class... Keys> void Insert() { (std::map<Keys, int>().try_emplace({}), ...); }

void Instantiate(std::vector<int>& numbers, std::vector<Converted> const& converted) {
  Insert<FriendTemplate, FriendOfTemplate<int>, FriendTemplateOfTemplate<int>, MemberTemplateOfTemplate<int>,
         OutOfLine<int>, Outer<int>::Inner<int>, Outer<int>::Nested, OnlyDeclared<int*>, Key<int>, FullKey>();
  std::sort(numbers.begin(), numbers.end(), kCompare<int>);
  std::vector<Initialized<int>>(1);
  std::vector<Destroyed<int>>(1);
  std::vector<NeverCalled<int>>(1);
  std::copy(converted.begin(), converted.end(), numbers.begin());
}

template <class Tag> void UseLocalClasses() {
  struct Local {
    bool operator<(Local const&) const {
      return Query().Next();  // expect: unstopped-iterator
    }
  };
  Insert<Local>();
}
void UseLocalClasses() {
  UseLocalClasses<int>();
  struct Less {
    bool operator()(int, int) const {
      return Query().Next();  // expect: unstopped-iterator
    }
  };
  std::map<int, int, Less>().clear();
  std::thread([] {
    struct InLambda {
      bool has_rows = Query().Next();  // expect: unstopped-iterator
      ~InLambda() {
        Query().Next();  // expect: unstopped-iterator
      }
    };
    std::vector<InLambda>(1);
  }).join();
}
void UseSecondInstantiation(std::vector<int> const& keys, long key) {
  (void)std::binary_search(keys.begin(), keys.end(), key, [](auto left, auto) {
    if constexpr (sizeof(left) == sizeof(int))
      return Query().Next();  // expect: unstopped-iterator
    else
      return Query().Next();  // expect: unstopped-iterator
  });
}

// A method of a local class gets no edit, but a lambda in a member initializer does.
void LeakInLocalClass() {
  struct Local {
    static void Run() {
      RowIterator rows = Query();  // expect: unstopped-iterator
      if (rows.Next()) rows.Stop();
    }
  };
}
struct LeakInInitializer {
  std::function<void()> run = [] {
    RowIterator rows = Query();  // fix: unstopped-iterator
    if (rows.Next()) rows.Stop();
  };
};
