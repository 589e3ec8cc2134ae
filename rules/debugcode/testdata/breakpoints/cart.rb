require 'pry'

def total(cart)
  binding.pry # want: breakpoint
  cart.byebug
end
