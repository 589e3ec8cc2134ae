def total(cart)
  pp cart # want: dump
  cart.each { |p| p.save }
end
