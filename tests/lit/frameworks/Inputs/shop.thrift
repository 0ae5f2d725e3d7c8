namespace cpp framed

service Shop {
  void place(1: i64 order)
}
